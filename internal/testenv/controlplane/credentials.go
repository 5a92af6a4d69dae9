package controlplane

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"os"
	"time"

	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"
)

// One key both serves TLS and signs service accounts' tokens.
const keyFile, certFile, tokenFile = "server.key", "server.crt", "tokens.csv"

func (p *Plane) writeCredentials() error {
	cert, key, err := selfSigned()
	if err != nil {
		return fmt.Errorf("make a certificate: %w", err)
	}
	p.config = &rest.Config{
		Host:            fmt.Sprintf("https://127.0.0.1:%d", p.ports.api),
		BearerToken:     rand.Text(),
		TLSClientConfig: rest.TLSClientConfig{CAData: cert},
		QPS:             -1,
		WarningHandler:  rest.NoWarnings{},
	}
	if p.Dynamic, err = dynamic.NewForConfig(p.config); err != nil {
		return err
	}
	return errors.Join(
		os.MkdirAll(p.path("home"), 0o700),
		os.WriteFile(p.path(certFile), cert, 0o600),
		os.WriteFile(p.path(keyFile), key, 0o600),
		os.WriteFile(p.path(tokenFile), []byte(p.config.BearerToken+",admin,admin,system:masters\n"), 0o600),
		WriteKubeconfig(p.Kubeconfig, p.config),
	)
}

// WriteKubeconfig saves config's address, authority and token as a kubeconfig whose only context is "local".
func WriteKubeconfig(path string, config *rest.Config) error {
	return clientcmd.WriteToFile(api.Config{
		CurrentContext: "local",
		Clusters:       map[string]*api.Cluster{"local": {Server: config.Host, CertificateAuthorityData: config.CAData}},
		AuthInfos:      map[string]*api.AuthInfo{"user": {Token: config.BearerToken}},
		Contexts:       map[string]*api.Context{"local": {Cluster: "local", AuthInfo: "user"}},
	}, path)
}

func selfSigned() (cert, key []byte, err error) {
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, nil, err
	}
	template := &x509.Certificate{
		Subject:               pkix.Name{CommonName: "test control plane"},
		NotBefore:             time.Now().Add(-time.Hour),
		NotAfter:              time.Now().AddDate(1, 0, 0),
		KeyUsage:              x509.KeyUsageDigitalSignature | x509.KeyUsageCertSign,
		ExtKeyUsage:           []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
		IPAddresses:           []net.IP{net.IPv4(127, 0, 0, 1)},
		IsCA:                  true,
		BasicConstraintsValid: true,
	}
	if cert, err = x509.CreateCertificate(rand.Reader, template, template, private.Public(), private); err != nil {
		return nil, nil, err
	}
	if key, err = x509.MarshalECPrivateKey(private); err != nil {
		return nil, nil, err
	}
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert}),
		pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: key}), nil
}
