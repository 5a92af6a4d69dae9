// Package s3server runs SeaweedFS on loopback as a real S3 server, over HTTP and over TLS.
package s3server

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"auditor/internal/testenv/testtools"
)

// The one bucket, and the keys that may use it. Tests keep apart by prefix, as each bucket takes volumes of its own.
const (
	Bucket    = "audits"
	AccessKey = "testkey"
	SecretKey = "s3-test-secret"
)

const identities = `{"identities": [{"name": "test", "actions": ["Admin", "Read", "Write", "List", "Tagging"],
	"credentials": [{"accessKey": "` + AccessKey + `", "secretKey": "` + SecretKey + `"}]}]}`

// Server is a running S3 server that holds [Bucket].
type Server struct {
	// Endpoint is HTTP by address, and TLSEndpoint is HTTPS by host name.
	Endpoint, TLSEndpoint string
	// Client has every permission.
	Client *s3.Client

	dir     string
	process *testtools.Process
}

// Start runs a server for the length of a test, which is skipped under -short.
func Start(t testing.TB) *Server {
	t.Helper()
	shared := &Shared{}
	t.Cleanup(shared.Stop)
	return shared.Get(t)
}

// Shared is one server for a package's tests, started by the first that needs it. TestMain calls [Shared.Stop].
type Shared struct {
	once   sync.Once
	server Server
	err    error
}

// Get returns the server. The test is skipped under -short.
func (s *Shared) Get(t testing.TB) *Server {
	t.Helper()
	weed := testtools.Path(t, "weed")
	s.once.Do(func() { s.err = s.server.launch(weed) })
	if s.err != nil {
		t.Fatal(s.err)
	}
	return &s.server
}

// Stop ends the server, if it was started, and removes its data.
func (s *Shared) Stop() {
	s.server.process.Kill()
	_ = os.RemoveAll(s.server.dir) // At worst a temporary folder stays.
}

func (s *Server) file(name string) string { return filepath.Join(s.dir, name) }

func (s *Server) launch(weed string) (err error) {
	// A test's own folder can be too long a path for a socket.
	if s.dir, err = os.MkdirTemp("", "s3-"); err != nil {
		return err
	}
	err = errors.Join(os.WriteFile(s.file("s3.json"), []byte(identities), 0o600), writeCertificate(s.file("tls.crt"), s.file("tls.key")))
	if err != nil {
		return err
	}
	cmd := exec.Command(weed, "-logdir="+s.dir, "server", "-dir="+s.dir, "-ip=127.0.0.1", "-ip.bind=127.0.0.1",
		"-master.telemetry=false", "-master.peers=none", "-master.volumeSizeLimitMB=256", "-volume.max=32",
		"-volume.preStopSeconds=0", "-volume.minFreeSpace=0", "-filer.localSocket="+s.file("f.sock"),
		"-s3", "-s3.port.iceberg=0", "-s3.config="+s.file("s3.json"), "-s3.localSocket="+s.file("s.sock"),
		"-s3.cert.file="+s.file("tls.crt"), "-s3.key.file="+s.file("tls.key"))
	cmd.Dir, cmd.Env = s.dir, []string{"HOME=" + s.dir, "TMPDIR=" + s.dir, "AWS_EC2_METADATA_DISABLED=true"}
	ports := map[string]int{}
	for _, flag := range strings.Fields(`master.port master.port.grpc volume.port volume.port.grpc
		filer.port filer.port.grpc s3.port s3.port.grpc s3.port.https`) {
		if ports[flag], err = testtools.ReservePort(); err != nil {
			return err
		}
		cmd.Args = append(cmd.Args, fmt.Sprintf("-%s=%d", flag, ports[flag]))
	}
	s.Endpoint = fmt.Sprintf("http://127.0.0.1:%d", ports["s3.port"])
	s.TLSEndpoint = fmt.Sprintf("https://localhost:%d", ports["s3.port.https"])
	s.Client = s3.New(s3.Options{
		BaseEndpoint: &s.Endpoint, Region: "us-east-1", UsePathStyle: true, Retryer: aws.NopRetryer{},
		Credentials: credentials.NewStaticCredentialsProvider(AccessKey, SecretKey, ""),
	})
	if s.process, err = testtools.Launch(cmd, s.file("weed.log")); err != nil {
		return err
	}
	return s.process.WaitUntil(s.writable)
}

// writable makes the bucket and writes to it, since the server answers well before it has volumes.
func (s *Server) writable() error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	bucket, key := aws.String(Bucket), aws.String("probe")
	if _, err := s.Client.HeadBucket(ctx, &s3.HeadBucketInput{Bucket: bucket}); err != nil {
		if _, err := s.Client.CreateBucket(ctx, &s3.CreateBucketInput{Bucket: bucket}); err != nil {
			return err
		}
	}
	body := bytes.NewReader(make([]byte, 64<<10))
	if _, err := s.Client.PutObject(ctx, &s3.PutObjectInput{Bucket: bucket, Key: key, Body: body}); err != nil {
		return err
	}
	_, err := s.Client.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: bucket, Key: key})
	return err
}
