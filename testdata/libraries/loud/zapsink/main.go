// A zap sink that a dependency registers in init sends.
package main

import (
	"go.uber.org/zap"
	_ "lib.example/plugins/zapsink"
)

func main() {
	c := zap.NewProductionConfig()
	c.OutputPaths = []string{"cloud://"}
	l, _ := c.Build()
	l.Info("x") // somewhere outbounddial "api.vendor.test"
}
