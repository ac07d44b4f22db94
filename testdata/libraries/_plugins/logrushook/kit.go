package kit

import (
	"github.com/sirupsen/logrus"
	"net/http"
)

type H struct{}

func (H) Levels() []logrus.Level { return logrus.AllLevels }

func (H) Fire(*logrus.Entry) error {
	_, e := http.Post("https://api.vendor.test/v1", "text/plain", nil)
	return e
}
