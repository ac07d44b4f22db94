package sink

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"slices"
	"time"
)

// TrustVariables name a file of certificates for some TLS client to trust.
var TrustVariables = []string{
	"SSL_CERT_FILE", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE", "NODE_EXTRA_CA_CERTS", "GIT_SSL_CAINFO", "AWS_CA_BUNDLE",
	"GRPC_DEFAULT_SSL_ROOTS_FILE_PATH", "HTTPLIB2_CA_CERTS", "PIP_CERT", "CARGO_HTTP_CAINFO", "DENO_CERT", "NIX_SSL_CERT_FILE",
}

// An authority signs a certificate for any host. Its keys stay in memory.
type authority struct {
	root         *x509.Certificate
	key, leafKey *ecdsa.PrivateKey
}

func newAuthority() (a *authority, err error) {
	a = new(authority)
	if a.key, err = ecdsa.GenerateKey(elliptic.P256(), rand.Reader); err != nil {
		return nil, err
	}
	if a.leafKey, err = ecdsa.GenerateKey(elliptic.P256(), rand.Reader); err != nil {
		return nil, err
	}
	root := template("zerocanary, for one run")
	root.IsCA, root.KeyUsage = true, x509.KeyUsageCertSign
	der, err := x509.CreateCertificate(rand.Reader, root, root, a.key.Public(), a.key)
	if err != nil {
		return nil, err
	}
	a.root, err = x509.ParseCertificate(der)
	return a, err
}

func template(name string) *x509.Certificate {
	return &x509.Certificate{
		Subject:               pkix.Name{CommonName: name},
		NotBefore:             time.Now().Add(-time.Hour),
		NotAfter:              time.Now().Add(7 * 24 * time.Hour),
		BasicConstraintsValid: true,
	}
}

// Certificate returns, in PEM, the certificate that clients must trust.
func (s *Sink) Certificate() []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.authority.root.Raw})
}

func (a *authority) configFor(hello *tls.ClientHelloInfo) (*tls.Config, error) {
	leaf := template("zerocanary sink")
	leaf.KeyUsage, leaf.ExtKeyUsage = x509.KeyUsageDigitalSignature, []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}
	if hello.ServerName != "" {
		leaf.DNSNames = []string{hello.ServerName}
	}
	if local, ok := hello.Conn.LocalAddr().(*net.TCPAddr); ok {
		leaf.IPAddresses = []net.IP{local.IP}
	}
	der, err := x509.CreateCertificate(rand.Reader, leaf, a.root, a.leafKey.Public(), a.key)
	if err != nil {
		return nil, err
	}
	return &tls.Config{
		MinVersion:   tls.VersionTLS10,
		Certificates: []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: a.leafKey}},
		// Only what the client offers, or one with another protocol is turned away.
		NextProtos: slices.DeleteFunc([]string{"http/1.1", "h2"}, func(p string) bool { return !slices.Contains(hello.SupportedProtos, p) }),
		// Unread tickets would make a client that only writes reset the connection.
		SessionTicketsDisabled: true,
	}, nil
}
