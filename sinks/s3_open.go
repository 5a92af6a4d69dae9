package sinks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	awsretry "github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/smithy-go/logging"
)

const (
	// compatibleRegion is what S3-compatible servers expect in a signature unless they are told otherwise.
	compatibleRegion = "us-east-1"
	maxS3Key         = 1024
)

var bucketName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]*$`)

func openS3(ctx context.Context, address *url.URL) (Store, error) {
	store := &bucket{name: address.Host}
	if err := store.configure(ctx, address); err != nil {
		return nil, fmt.Errorf("open store s3://%s: %w", address.Host, err)
	}
	return store, nil
}

func (b *bucket) configure(ctx context.Context, address *url.URL) error {
	if !bucketName.MatchString(b.name) {
		return errors.New("the URL must be s3://bucket/prefix (a server's address goes in AWS_ENDPOINT_URL_S3)")
	}
	if prefix := strings.Trim(address.Path, "/"); prefix != "" {
		if fault := keyFault(prefix); fault != "" {
			return fmt.Errorf("invalid prefix: %s", fault)
		}
		if b.prefix = prefix + "/"; len(b.prefix) > maxS3Key-maxKey {
			return fmt.Errorf("invalid prefix: it is longer than %d bytes", maxS3Key-maxKey-1)
		}
	}
	query, err := parameters(address, "region", "path-style", "sse", "kms-key")
	if err != nil {
		return err
	}
	if err := b.setEncryption(query.Get("sse"), query.Get("kms-key")); err != nil {
		return err
	}
	b.client, err = newS3Client(ctx, query.Get("region"), query.Get("path-style"))
	return err
}

func (b *bucket) setEncryption(mode, kmsKey string) error {
	b.encryption = types.ServerSideEncryption(mode)
	if kmsKey != "" {
		b.encryption, b.kmsKey = cmp.Or(b.encryption, types.ServerSideEncryptionAwsKms), &kmsKey
	}
	switch {
	case b.encryption == types.ServerSideEncryptionAwsKms:
	case mode != "" && b.encryption != types.ServerSideEncryptionAes256:
		return fmt.Errorf("sse must be AES256 or aws:kms, not %q", mode)
	case kmsKey != "":
		return errors.New("kms-key needs sse=aws:kms")
	}
	return nil
}

func newS3Client(ctx context.Context, region, pathStyle string) (*s3.Client, error) {
	usePathStyle, err := strconv.ParseBool(cmp.Or(pathStyle, "false"))
	if err != nil {
		return nil, fmt.Errorf("path-style must be true or false, not %q", pathStyle)
	}
	// A stalled attempt must leave time for another.
	httpClient := awshttp.NewBuildableClient().WithTransportOptions(func(transport *http.Transport) {
		transport.ResponseHeaderTimeout = 30 * time.Second
		transport.MaxIdleConnsPerHost = 32
	})
	settings, err := config.LoadDefaultConfig(ctx,
		config.WithRegion(region), config.WithHTTPClient(httpClient), config.WithLogger(logging.Nop{}))
	if err != nil {
		return nil, fmt.Errorf("load the AWS configuration: %w", err)
	}
	client := s3.NewFromConfig(settings, func(options *s3.Options) {
		options.Retryer = newS3Retryer()
		options.UsePathStyle = usePathStyle
		if options.BaseEndpoint == nil {
			return
		}
		options.Region = cmp.Or(options.Region, compatibleRegion)
		options.UsePathStyle = usePathStyle || pathStyle == ""
		// Over TLS the SDK's default wraps the body in chunks, which some servers refuse or store as they come.
		if os.Getenv("AWS_REQUEST_CHECKSUM_CALCULATION") == "" {
			options.RequestChecksumCalculation = aws.RequestChecksumCalculationWhenRequired
		}
	})
	if client.Options().Region == "" {
		return nil, errors.New("no region: add ?region= to the URL, or set AWS_REGION")
	}
	return client, nil
}

// newS3Retryer spreads its attempts over seconds; the SDK's own can spend them all within a tenth of one.
func newS3Retryer() aws.Retryer {
	return awsretry.NewStandard(func(options *awsretry.StandardOptions) {
		options.MaxAttempts = s3Retries.Attempts
		options.RateLimiter = ratelimit.None
		options.Backoff = awsretry.BackoffDelayerFunc(func(made int, _ error) (time.Duration, error) {
			return s3Retries.Backoff(made), nil
		})
		options.Retryables = append(options.Retryables,
			// AWS's answer when two conditional writes overlap. A retry learns which of them won.
			awsretry.RetryableErrorCode{Codes: map[string]struct{}{"ConditionalRequestConflict": {}}},
			awsretry.RetryableHTTPStatusCode{Codes: map[int]struct{}{http.StatusTooManyRequests: {}}})
	})
}
