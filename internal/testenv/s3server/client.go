package s3server

import (
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
)

// URL is the store URL of a prefix in the bucket.
func (s *Server) URL(prefix string) string { return "s3://" + Bucket + "/" + prefix }

// Env points the AWS SDK at the server over HTTP, and away from the user's files and from instance metadata.
func (s *Server) Env() []string { return s.env(s.Endpoint) }

// TLSEnv is [Server.Env] over TLS and by host name.
func (s *Server) TLSEnv() []string { return s.env(s.TLSEndpoint) }

func (s *Server) env(endpoint string) []string {
	return []string{
		"AWS_ENDPOINT_URL_S3=" + endpoint, "AWS_CA_BUNDLE=" + s.file("tls.crt"),
		"AWS_ACCESS_KEY_ID=" + AccessKey, "AWS_SECRET_ACCESS_KEY=" + SecretKey, "AWS_SESSION_TOKEN=",
		"AWS_CONFIG_FILE=" + os.DevNull, "AWS_SHARED_CREDENTIALS_FILE=" + os.DevNull, "AWS_PROFILE=",
		"AWS_IGNORE_CONFIGURED_ENDPOINT_URLS=false", "AWS_EC2_METADATA_DISABLED=true",
	}
}

// Object is what the server holds under a key.
type Object struct {
	Data                    []byte
	ContentType, Encryption string
}

// Object reads a key, and fails the test if it is missing.
func (s *Server) Object(t testing.TB, key string) Object {
	t.Helper()
	object, err := s.Client.GetObject(t.Context(), &s3.GetObjectInput{Bucket: aws.String(Bucket), Key: &key})
	if err != nil {
		t.Fatalf("read %s: %v", key, err)
	}
	defer object.Body.Close()
	data, err := io.ReadAll(object.Body)
	if err != nil {
		t.Fatalf("read %s: %v", key, err)
	}
	return Object{data, aws.ToString(object.ContentType), string(object.ServerSideEncryption)}
}

// Keys lists the whole keys that begin with prefix, sorted and without markers for folders.
func (s *Server) Keys(t testing.TB, prefix string) []string {
	t.Helper()
	var keys []string
	pages := s3.NewListObjectsV2Paginator(s.Client, &s3.ListObjectsV2Input{Bucket: aws.String(Bucket), Prefix: &prefix})
	for pages.HasMorePages() {
		page, err := pages.NextPage(t.Context())
		if err != nil {
			t.Fatalf("list %s: %v", prefix, err)
		}
		for _, object := range page.Contents {
			if !strings.HasSuffix(*object.Key, "/") {
				keys = append(keys, *object.Key)
			}
		}
	}
	slices.Sort(keys)
	return keys
}
