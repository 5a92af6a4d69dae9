package sinks

import (
	"os"
	"testing"
)

func TestBadStoreURLs(t *testing.T) {
	setEnv(t, "AWS_REGION=", "AWS_DEFAULT_REGION=", "AWS_ENDPOINT_URL=", "AWS_ENDPOINT_URL_S3=", "AWS_PROFILE=",
		"AWS_CONFIG_FILE="+os.DevNull, "AWS_SHARED_CREDENTIALS_FILE="+os.DevNull)
	for location, want := range map[string]string{
		"":                             "no directory or URL",
		os.Args[0]:                     "not a directory",
		"gs://bucket":                  `unknown scheme "gs"`,
		"s3:/bucket":                   "two slashes",
		"configmap:ns":                 "two slashes",
		"file://relative/path":         "file:///absolute/path",
		"s3://":                        "s3://bucket/prefix",
		"s3://minio:9000/bucket":       "AWS_ENDPOINT_URL_S3",
		"s3://key:hunter2@bucket":      "credentials",
		"s3://key:hunter2/x@bucket":    "malformed",
		"s3://b/a/../c":                "invalid prefix",
		"s3://b?see=AES256":            `unknown parameter "see"`,
		"s3://b?sse=AES256&sse=":       "given twice",
		"s3://b?sse=aes":               "AES256 or aws:kms",
		"s3://b?sse=AES256&kms-key=k":  "kms-key needs",
		"s3://b?path-style=maybe":      "true or false",
		"s3://b":                       "no region",
		"configmap://":                 "configmap://namespace",
		"configmap://Not_Valid":        "valid namespace",
		"configmap://ns/path":          "no path",
		"configmap://ns?owner=../x":    "not a valid name",
		"configmap://ns?onwer=auditor": `unknown parameter "onwer"`,
		"configmap://ns":               "needs a cluster",
	} {
		_, err := OpenStore(t.Context(), location, StoreOptions{})
		wantError(t, err, want)
		wantNone(t, err.Error(), "hunter2")
	}
}
