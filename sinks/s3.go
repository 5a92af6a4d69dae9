package sinks

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/smithy-go"

	"auditor/sinks/internal/retry"
)

var s3Retries = retry.Policy{Deadline: 2 * time.Minute, Attempts: 5, Pause: 250 * time.Millisecond}

// bucket keeps each key in an S3 object. Its versions are ETags.
type bucket struct {
	client *s3.Client
	name   string
	// prefix is empty, or ends in a slash.
	prefix     string
	encryption types.ServerSideEncryption
	kmsKey     *string
	// bareETags is set once the server has shown that it wants If-Match without quotes.
	bareETags atomic.Bool
}

func (b *bucket) url(key string) string { return "s3://" + b.name + "/" + b.prefix + key }

func (b *bucket) Get(ctx context.Context, key string) ([]byte, Version, error) {
	return getWhole(ctx, b, key)
}

func (b *bucket) GetStream(ctx context.Context, key string, read func(io.Reader) error) (version Version, err error) {
	if err := checkKey(key); err != nil {
		return "", err
	}
	// The SDK retries a request, but not a body that breaks off.
	err = s3Retries.Do(ctx, func(ctx context.Context) error {
		object, err := b.client.GetObject(ctx, &s3.GetObjectInput{Bucket: &b.name, Key: aws.String(b.prefix + key)})
		if err != nil {
			return b.explainRead(ctx, key, err)
		}
		defer func() { _ = object.Body.Close() }()
		switch version = Version(aws.ToString(object.ETag)); {
		case version == `""` && aws.ToInt64(object.ContentLength) == 0: // SeaweedFS's answer for a folder.
			return ErrNotFound
		case version == AnyVersion: // It would turn the caller's conditional write into a blind one.
			return errors.New("the server sent no ETag")
		}
		failure, verdict := readThrough(object.Body, read)
		if failure != nil {
			return retry.Again(failure)
		}
		return verdict
	})
	if err != nil {
		return "", fmt.Errorf("read %s: %w", b.url(key), err)
	}
	return version, nil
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
