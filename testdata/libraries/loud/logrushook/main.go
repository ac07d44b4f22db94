// A dependency's logrus hook sends.
package main

import (
	"github.com/sirupsen/logrus"
	kit "lib.example/plugins/logrushook"
)

func main() {
	logrus.AddHook(kit.H{})
	logrus.Info("x") // somewhere outbounddial "api.vendor.test"
}
