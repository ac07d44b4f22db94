module lib.example/plugins

go 1.26.0

require (
	github.com/sirupsen/logrus v1.10.2
	go.uber.org/zap v1.28.0
)
