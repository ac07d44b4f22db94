package main

import "app.example/app/internal/api"

func main() {
	api.Base = "https://variable.vendor.test"
	api.Ping() // want `outbounddial: .*variable\.vendor\.test`
}
