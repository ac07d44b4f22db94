package rawsocket

import (
	_ "embed"

	"github.com/zerotelemetry/zerotelemetry/internal/static/policy"
	"github.com/zerotelemetry/zerotelemetry/internal/static/policypass"
)

//go:embed doc.go
var doc string

// Analyzer is described in the package's documentation.
var Analyzer = policypass.New(policy.RawSocket, doc)
