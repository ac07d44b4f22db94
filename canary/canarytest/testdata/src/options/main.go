package main

import (
	"io"
	"net"
	"os"
)

func main() {
	input, _ := io.ReadAll(os.Stdin)
	net.Dial("tcp", os.Args[1]+"."+os.Getenv("REGION")+"."+string(input)) // want "tcp arg.env.stdin.test:1"
	if _, err := net.Dial("tcp", os.Args[2]); err != nil {
		panic(err)
	}
}
