// A network command is run through mage's sh.
package main

import (
	"github.com/magefile/mage/sh"
)

func main() {
	sh.RunV("git", "push", "origin") // somewhere outbounddial "git"
}
