package sinks

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	signer "github.com/aws/aws-sdk-go-v2/aws/signer/v4"

	"auditor/internal/testenv/s3server"
)

func setEnv(t *testing.T, env ...string) {
	for _, variable := range env {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
}

// openBucket opens a fresh prefix with no region set, as users of a compatible server do.
func openBucket(t *testing.T, query string, env ...string) *bucket {
	setEnv(t, "AWS_REGION=", "AWS_DEFAULT_REGION=")
	setEnv(t, env...)
	return open(t, sharedS3.Get(t).URL(unique()+"/deep/")+query, StoreOptions{}).(*bucket)
}

func interceptedBucket(t *testing.T, query string, handle interceptor) *bucket {
	server := sharedS3.Get(t)
	return openBucket(t, query, append(server.Env(), "AWS_ENDPOINT_URL_S3="+intercept(t, server.Endpoint, nil, handle))...)
}

func refuseS3(w http.ResponseWriter, status int, code string) {
	w.WriteHeader(status)
	fmt.Fprintf(w, "<Error><Code>%s</Code></Error>", code)
}

func TestS3OverTLSByHostName(t *testing.T) {
	testStore(t, func(t *testing.T) Store { return openBucket(t, "", sharedS3.Get(t).TLSEnv()...) })
}

func TestS3OverHTTP(t *testing.T) {
	testRoundTrip(t, openBucket(t, "", sharedS3.Get(t).Env()...))
}

// This is the framing that AWS itself is sent.
func TestS3WithTrailingChecksums(t *testing.T) {
	testLargeValues(t, openBucket(t, "", append(sharedS3.Get(t).TLSEnv(), "AWS_REQUEST_CHECKSUM_CALCULATION=when_supported")...))
}

func TestS3ContentTypesAndEncryption(t *testing.T) {
	server := sharedS3.Get(t)
	store := openBucket(t, "?sse=AES256", server.TLSEnv()...)
	for key, want := range map[string]string{"latest.html": "text/html; charset=utf-8", "latest.json": "application/json"} {
		set(t, store, key, []byte("content"))
		if got := server.Object(t, store.prefix+key); got.ContentType != want || got.Encryption != "AES256" || string(got.Data) != "content" {
			t.Errorf("%s is stored as %+v", key, got)
		}
	}
}

func TestS3SendsTheKMSKeyAndRegion(t *testing.T) {
	headers := make(chan http.Header, 1)
	store := interceptedBucket(t, "?kms-key=alias/audit&region=eu-west-1", func(_ http.ResponseWriter, r *http.Request, _ http.Handler) {
		headers <- r.Header
	})
	must(t, store.Put(t.Context(), "k", nil, AnyVersion))
	sent := fmt.Sprint(<-headers)
	wantText(t, sent, "/eu-west-1/s3/", "Content-Md5", "Encryption:[aws:kms]", "Kms-Key-Id:[alias/audit]")
	wantNone(t, sent, "Checksum")
}

func TestS3ListsEveryPageAndOnlyItsPrefix(t *testing.T) {
	// A small page stands in for 1,000 keys. It is asked of the real server with the test's own signature.
	server := sharedS3.Get(t)
	var pages atomic.Int32
	store := interceptedBucket(t, "", func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.URL.Query().Has("list-type") {
			pages.Add(1)
			r.URL.RawQuery += "&max-keys=2"
			must(t, resign(r))
		}
		next.ServeHTTP(w, r)
	})
	set(t, open(t, server.URL(strings.TrimSuffix(store.prefix, "/")+"er"), StoreOptions{}), "neighbour", nil)
	keys := []string{"a", "b", "c", "d", "e"}
	for _, key := range keys {
		set(t, store, key, nil)
	}
	wantKeys(t, store, "", keys...)
	if pages.Load() != 3 || len(server.Keys(t, store.prefix)) != len(keys) {
		t.Errorf("%d pages of %q", pages.Load(), server.Keys(t, store.prefix))
	}
}

func TestS3WriteThatMeetsItselfSucceeds(t *testing.T) {
	var puts atomic.Int32
	store := interceptedBucket(t, "", func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method == http.MethodPut && puts.Add(1)%2 == 1 {
			loseAnswer(r, next)
		}
		next.ServeHTTP(w, r)
	})
	must(t, store.Put(t.Context(), "k", []byte("1"), NoVersion))
	must(t, store.Put(t.Context(), "k", []byte("2"), wantValue(t, store, "k", []byte("1"))))
	wantIs(t, store.Put(t.Context(), "k", []byte("2"), NoVersion), ErrConflict)
	wantValue(t, store, "k", []byte("2"))
}

func TestS3RetriesPassingFaults(t *testing.T) {
	var puts, gets atomic.Int32
	store := interceptedBucket(t, "", func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		switch {
		case r.Method == http.MethodPut && puts.Add(1) == 1:
			refuseS3(w, http.StatusConflict, "ConditionalRequestConflict")
		case r.Method == http.MethodPut && puts.Load() == 2:
			refuseS3(w, http.StatusServiceUnavailable, "SlowDown")
		case r.Method == http.MethodGet && gets.Add(1) == 1:
			whole := httptest.NewRecorder()
			next.ServeHTTP(whole, r)
			maps.Copy(w.Header(), whole.Header())
			_, _ = w.Write(whole.Body.Bytes()[:2]) // The body breaks off.
		default:
			next.ServeHTTP(w, r)
		}
	})
	must(t, store.Put(t.Context(), "k", []byte("whole"), NoVersion))
	wantValue(t, store, "k", []byte("whole"))
}

func TestS3RefusalIsNeverAnEmptyStore(t *testing.T) {
	var refuseLists atomic.Bool
	store := interceptedBucket(t, "", func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		switch {
		case r.Header.Get("If-Match") != "": // AWS's answer for a key that has been deleted.
			refuseS3(w, http.StatusNotFound, "NoSuchKey")
		case r.Method == http.MethodHead || r.Method == http.MethodGet && (refuseLists.Load() || !r.URL.Query().Has("list-type")):
			refuseS3(w, http.StatusForbidden, "AccessDenied")
		default:
			next.ServeHTTP(w, r)
		}
	})
	must(t, store.Put(t.Context(), "present", nil, AnyVersion))
	wantMissing(t, store, "pres")
	wantIs(t, store.Put(t.Context(), "gone", nil, `"etag"`), ErrConflict)
	wantUnreadable(t, store, "present", "s3:GetObject")
	refuseLists.Store(true)
	wantUnreadable(t, store, "absent", "s3:ListBucket")

	server := sharedS3.Get(t)
	setEnv(t, server.Env()...)
	wantUnreadable(t, open(t, "s3://no-such-bucket", StoreOptions{}), "k", "NoSuchBucket")
	err := wantUnreadable(t, openBucket(t, "", "AWS_SECRET_ACCESS_KEY=wrong-secret"), "k", "SignatureDoesNotMatch")
	wantNone(t, err, "wrong-secret", s3server.SecretKey)
}

func wantUnreadable(t *testing.T, store Store, key string, parts ...string) string {
	t.Helper()
	_, _, err := store.Get(t.Context(), key)
	wantError(t, err, parts...)
	if errors.Is(err, ErrNotFound) {
		t.Fatalf("%v passes for a missing key", err)
	}
	return err.Error()
}

func resign(r *http.Request) error {
	keys := aws.Credentials{AccessKeyID: s3server.AccessKey, SecretAccessKey: s3server.SecretKey}
	return signer.NewSigner().SignHTTP(r.Context(), keys, r, r.Header.Get("X-Amz-Content-Sha256"), "s3", compatibleRegion, time.Now())
}

// refusingETags answers 412 to each If-Match that it dislikes, and hands the others to the real server.
func refusingETags(t *testing.T, dislikes func(string) bool) *bucket {
	return interceptedBucket(t, "", func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if match := r.Header.Get("If-Match"); match != "" && dislikes(match) {
			refuseS3(w, http.StatusPreconditionFailed, "PreconditionFailed")
			return
		}
		next.ServeHTTP(w, r)
	})
}

// Ceph and DigitalOcean Spaces send an ETag in quotes, and match it only without them.
func TestS3ThatRefusesAQuotedIfMatch(t *testing.T) {
	var refusals atomic.Int32
	store := refusingETags(t, func(match string) bool { return match[0] == '"' && refusals.Add(1) > 0 })
	set(t, store, "k", []byte("1"))
	first := wantValue(t, store, "k", []byte("1"))
	must(t, store.PutStream(t.Context(), "k", writing([]byte("2")), first))
	must(t, store.Put(t.Context(), "k", []byte("3"), wantValue(t, store, "k", []byte("2"))))
	wantIs(t, store.Put(t.Context(), "k", []byte("4"), first), ErrConflict)
	wantValue(t, store, "k", []byte("3"))
	if refusals.Load() != 1 {
		t.Errorf("%d refusals, want it to learn from the first", refusals.Load())
	}
}

func TestS3ThatRefusesEveryIfMatchIsNamedAsTheCause(t *testing.T) {
	store := refusingETags(t, func(string) bool { return true })
	set(t, store, "k", []byte("1"))
	wantError(t, store.Put(t.Context(), "k", []byte("2"), wantValue(t, store, "k", []byte("1"))), "refuses an If-Match that matches")
}

func TestS3StreamsWithOrWithoutATemporaryFolder(t *testing.T) {
	store := openBucket(t, "", sharedS3.Get(t).TLSEnv()...)
	for seed, folder := range []string{t.TempDir(), "/nonexistent"} {
		t.Setenv("TMPDIR", folder)
		value := noise(byte(seed), 1<<20)
		must(t, store.PutStream(t.Context(), "k", writing(value), AnyVersion))
		wantValue(t, store, "k", value)
	}
}
