package sinks

import (
	"bytes"
	"context"
	"crypto/md5" // Content-MD5 is the one integrity check that every S3 server knows.
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/smithy-go"

	"auditor/sinks/internal/retry"
)

// writeMark is the metadata in which a write signs its object.
const writeMark = "auditor-write"

var s3Retries = retry.Policy{Deadline: 2 * time.Minute, Attempts: 5, Pause: 250 * time.Millisecond}

// bucket keeps each key in an S3 object. Its versions are ETags.
type bucket struct {
	client *s3.Client
	name   string
	// prefix is empty, or ends in a slash.
	prefix     string
	encryption types.ServerSideEncryption
	kmsKey     *string
}

func (b *bucket) url(key string) string { return "s3://" + b.name + "/" + b.prefix + key }

func (b *bucket) Get(ctx context.Context, key string) (data []byte, version Version, err error) {
	if err := checkKey(key); err != nil {
		return nil, "", err
	}
	// The SDK retries a request, but not a body that breaks off.
	err = s3Retries.Do(ctx, func(ctx context.Context) error {
		object, err := b.client.GetObject(ctx, &s3.GetObjectInput{Bucket: &b.name, Key: aws.String(b.prefix + key)})
		if err != nil {
			return b.explainRead(ctx, key, err)
		}
		defer func() { _ = object.Body.Close() }()
		if data, err = io.ReadAll(object.Body); err != nil {
			return retry.Again(err)
		}
		switch version = Version(aws.ToString(object.ETag)); {
		case version == `""` && len(data) == 0: // SeaweedFS's answer for a folder.
			return ErrNotFound
		case version == AnyVersion: // It would turn the caller's conditional write into a blind one.
			return errors.New("the server sent no ETag")
		}
		return nil
	})
	if err != nil {
		return nil, "", fmt.Errorf("read %s: %w", b.url(key), err)
	}
	return data, version, nil
}

// explainRead tells a missing key from a refusal. AWS answers 403 for both unless it would let the caller list,
// and to mistake a refusal for an empty store would restart history.
func (b *bucket) explainRead(ctx context.Context, key string, err error) error {
	switch s3Code(err) {
	case "NoSuchKey":
		return ErrNotFound
	case "AccessDenied":
		keys, listErr := b.List(ctx, key)
		if listErr != nil {
			return fmt.Errorf("%w (grant s3:GetObject and s3:ListBucket: without the second, a missing key is refused too)", err)
		}
		if !slices.Contains(keys, key) {
			return ErrNotFound
		}
		return fmt.Errorf("%w (grant s3:GetObject, and kms:Decrypt under SSE-KMS)", err)
	}
	return err
}

func (b *bucket) Put(ctx context.Context, key string, data []byte, expect Version) error {
	if err := checkKey(key); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, s3Retries.Deadline)
	defer cancel()
	input := b.putInput(key, data, expect)
	_, err := b.client.PutObject(ctx, input)
	if expect != AnyVersion && (s3Status(err) == http.StatusPreconditionFailed || s3Code(err) == "NoSuchKey") {
		err = b.explainConflict(ctx, key, input.Metadata[writeMark])
	}
	if err != nil {
		return fmt.Errorf("write %s: %w", b.url(key), err)
	}
	return nil
}

func (b *bucket) putInput(key string, data []byte, expect Version) *s3.PutObjectInput {
	digest := md5.Sum(data)
	input := &s3.PutObjectInput{
		Bucket:               &b.name,
		Key:                  aws.String(b.prefix + key),
		Body:                 bytes.NewReader(data),
		ContentMD5:           aws.String(base64.StdEncoding.EncodeToString(digest[:])),
		ContentType:          aws.String(contentType(key)),
		CacheControl:         aws.String("no-cache"),
		Metadata:             map[string]string{writeMark: rand.Text()},
		ServerSideEncryption: b.encryption,
		SSEKMSKeyId:          b.kmsKey,
	}
	switch expect {
	case AnyVersion:
	case NoVersion:
		input.IfNoneMatch = aws.String("*")
	default:
		input.IfMatch = aws.String(string(expect))
	}
	return input
}

// explainConflict returns nil if a write lost only to itself: its first attempt landed, and the answer was lost.
func (b *bucket) explainConflict(ctx context.Context, key, mark string) error {
	object, err := b.client.HeadObject(ctx, &s3.HeadObjectInput{Bucket: &b.name, Key: aws.String(b.prefix + key)})
	switch status := s3Status(err); {
	case status == http.StatusNotFound || status == http.StatusForbidden:
		return ErrConflict
	case err != nil:
		return fmt.Errorf("check a refused write: %w", err)
	case object.Metadata[writeMark] != mark:
		return ErrConflict
	}
	return nil
}

func (b *bucket) List(ctx context.Context, prefix string) ([]string, error) {
	if !canMatch(prefix) {
		return nil, nil
	}
	var keys []string
	pages := s3.NewListObjectsV2Paginator(b.client, &s3.ListObjectsV2Input{Bucket: &b.name, Prefix: aws.String(b.prefix + prefix)})
	for pages.HasMorePages() {
		pageCtx, cancel := context.WithTimeout(ctx, s3Retries.Deadline)
		page, err := pages.NextPage(pageCtx)
		cancel()
		if err != nil {
			return nil, fmt.Errorf("list %s: %w", b.url(prefix), err)
		}
		for _, object := range page.Contents {
			// Consoles leave markers for folders, which are not keys.
			key, ours := strings.CutPrefix(aws.ToString(object.Key), b.prefix)
			if ours && strings.HasPrefix(key, prefix) && keyFault(key) == "" {
				keys = append(keys, key)
			}
		}
	}
	slices.Sort(keys) // Not every server lists in byte order.
	return keys, nil
}

func (b *bucket) Delete(ctx context.Context, key string) error {
	if err := checkKey(key); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, s3Retries.Deadline)
	defer cancel()
	_, err := b.client.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: &b.name, Key: aws.String(b.prefix + key)})
	if err != nil && s3Code(err) != "NoSuchKey" {
		return fmt.Errorf("delete %s: %w", b.url(key), err)
	}
	return nil
}

// contentType avoids package mime, whose answers depend on the host's files.
func contentType(key string) string {
	switch path.Ext(key) {
	case ".html":
		return "text/html; charset=utf-8"
	case ".json":
		return "application/json"
	case ".gz":
		return "application/gzip"
	}
	return "application/octet-stream"
}

func s3Code(err error) string {
	if refusal, ok := errors.AsType[smithy.APIError](err); ok {
		return refusal.ErrorCode()
	}
	return ""
}

func s3Status(err error) int {
	if refusal, ok := errors.AsType[*awshttp.ResponseError](err); ok {
		return refusal.HTTPStatusCode()
	}
	return 0
}
