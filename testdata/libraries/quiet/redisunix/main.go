// Redis with Network "unix".
package main

import (
	"github.com/redis/go-redis/v9"
	"os"
)

func main() { redis.NewClient(&redis.Options{Network: "unix", Addr: os.Getenv("SOCK")}) }
