// Package retry repeats a call that met a temporary fault.
package retry

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"
)

// Policy bounds one operation.
type Policy struct {
	// Deadline covers every attempt and every pause.
	Deadline time.Duration
	Attempts int
	// Pause follows the first attempt, and doubles up to sixteen times its length.
	Pause time.Duration
}

type temporary struct {
	error
	after time.Duration
}

func (p temporary) Unwrap() error { return p.error }

// Again marks a fault as worth another attempt.
func Again(err error) error { return temporary{error: err} }

// After is [Again] for a server that said how long to wait.
func After(wait time.Duration, err error) error { return temporary{err, wait} }

// ForResponse marks err, which describes a refusal, as temporary if the status says so.
func ForResponse(response *http.Response, err error) error {
	code := response.StatusCode
	if code < http.StatusInternalServerError && code != http.StatusTooManyRequests && code != http.StatusRequestTimeout {
		return err
	}
	header := response.Header.Get("Retry-After")
	if seconds, parseErr := strconv.ParseInt(header, 10, 32); parseErr == nil {
		return After(time.Duration(seconds)*time.Second, err)
	}
	if date, parseErr := http.ParseTime(header); parseErr == nil {
		return After(time.Until(date), err)
	}
	return Again(err)
}

// Do calls attempt until it returns anything but a temporary fault, or the policy is spent.
func (p Policy) Do(ctx context.Context, attempt func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, p.Deadline)
	defer cancel()
	deadline, _ := ctx.Deadline()
	for made := 1; ; made++ {
		err := attempt(ctx)
		var fault temporary
		if !errors.As(err, &fault) {
			return err
		}
		if made >= p.Attempts {
			return fmt.Errorf("%w (tried %d times)", fault.error, made)
		}
		if fault.after > 0 && fault.after > time.Until(deadline) {
			return fmt.Errorf("%w (asked to wait %s, which is past the deadline)", fault.error, fault.after)
		}
		select {
		case <-time.After(max(fault.after, p.Backoff(made))):
		case <-ctx.Done():
			if errors.Is(err, ctx.Err()) {
				return fault.error
			}
			return fmt.Errorf("%w (%w)", fault.error, ctx.Err())
		}
	}
}

// Backoff is the pause after so many attempts. It varies, so that a fleet does not retry in step.
func (p Policy) Backoff(made int) time.Duration {
	pause := p.Pause << min(max(made-1, 0), 4)
	return pause + rand.N(pause/2+1)
}
