package main

import "app.example/app/internal/api"

func main() {
	c := api.New("https://field.vendor.test")
	c.Status() // want `outbounddial: .*field\.vendor\.test`
}
