// A flag's or setting's constant default is read back by name.
package main

import (
	"github.com/spf13/cobra"
	"net/http"
)

func main() {
	c := &cobra.Command{Run: func(c *cobra.Command, _ []string) { u, _ := c.Flags().GetString("api"); http.Get(u) }}
	c.Flags().String("api", "https://api.vendor.test/v1", "")
	c.Execute() // somewhere outbounddial "api.vendor.test"
}
