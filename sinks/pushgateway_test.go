package sinks

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"auditor/internal/testenv/pushgateway"
	"auditor/report"
)

const shopErrors = `auditor_findings{check="orphan",namespace="shop",severity="error"}`

func pushTo(t *testing.T, location string, run Delivery, options ...PushgatewayOption) error {
	sink, err := NewPushgateway(location, options...)
	must(t, err)
	sink.retries.Pause = time.Millisecond
	return sink.Publish(t.Context(), run)
}

func ranAt(second int64, cluster string, findings ...report.Finding) Delivery {
	return Delivery{Cluster: cluster, Finished: time.Unix(second, 0), Report: &report.Report{Findings: findings}}
}

// wantSeries takes -1 for a series that must be absent.
func wantSeries(t *testing.T, got, want map[string]float64) {
	t.Helper()
	for name, value := range want {
		if actual, present := got[name]; present != (value >= 0) || present && actual != value {
			t.Errorf("%s = %v (present: %t), want %v", name, actual, present, value)
		}
	}
}

func TestPushgatewayFollowsRuns(t *testing.T) {
	gateway := pushgateway.Start(t, pushgateway.Options{})
	broken := finding(report.Error, "web")
	const success, lastSuccess = "auditor_last_run_success", "auditor_last_success_timestamp_seconds"
	failedPrune := ranAt(300, "prod")
	failedPrune.Err, failedPrune.Report.Actions = errors.New("forbidden"), []report.Action{{Outcome: report.Failed}}
	must(t, pushTo(t, gateway.URL, ranAt(50, "staging", broken)))

	for _, step := range []struct {
		run  Delivery
		want map[string]float64
	}{
		{ranAt(100, "prod", broken, broken), map[string]float64{shopErrors: 2, success: 1, lastSuccess: 100}},
		{Delivery{Cluster: "prod", Err: errors.New("down")}, map[string]float64{shopErrors: 2, success: 0, lastSuccess: 100}},
		{failedPrune, map[string]float64{shopErrors: -1, success: 0, lastSuccess: 100, `auditor_prune_actions{outcome="failed"}`: 1}},
		{ranAt(400, "prod", broken), map[string]float64{shopErrors: 1, success: 1, `auditor_prune_actions{outcome="failed"}`: 0}},
		{ranAt(500, "prod"), map[string]float64{shopErrors: -1, lastSuccess: 500, `auditor_findings{severity="error"}`: 0}},
	} {
		must(t, pushTo(t, gateway.URL, step.run))
		wantSeries(t, gateway.Series(t, "prod"), step.want)
	}
	wantSeries(t, gateway.Series(t, "staging"), map[string]float64{shopErrors: 1, lastSuccess: 50})
	wantText(t, gateway.Text(t), `auditor_gaps{cluster="prod",instance="",job="auditor"} 0`)

	for _, cluster := range []string{"eu west+1", "arn:aws:eks:cluster/prod", "集群", ""} {
		must(t, pushTo(t, gateway.URL, ranAt(600, cluster)))
		wantSeries(t, gateway.Series(t, cluster), map[string]float64{lastSuccess: 600})
	}
}

func TestPushgatewayBehindAPrefixAndAPassword(t *testing.T) {
	gateway := pushgateway.Start(t, pushgateway.Options{BasicAuth: true, PathPrefix: "/gateway"})
	withUser := func(password string) string {
		return strings.Replace(gateway.URL, "://", "://"+url.UserPassword(pushgateway.Username, password).String()+"@", 1)
	}
	must(t, pushTo(t, withUser(pushgateway.Password)+"/metrics/\n", ranAt(1, "a"), WithBasicAuth("", "")))
	must(t, pushTo(t, withUser("stale"), ranAt(1, "b"), WithBasicAuth("", pushgateway.Password+"\n")))
	must(t, pushTo(t, strings.TrimPrefix(gateway.URL, "http://"), ranAt(1, "c"), WithBasicAuth(pushgateway.Username, pushgateway.Password)))
	for _, cluster := range []string{"a", "b", "c"} {
		wantSeries(t, gateway.Series(t, cluster), map[string]float64{"auditor_last_run_success": 1})
	}
	err := pushTo(t, withUser("hunter2"), ranAt(1, "d"))
	wantError(t, err, gateway.URL, "401")
	wantNone(t, err.Error(), "hunter2", "tried")

	var requests atomic.Int32
	flaky := intercept(t, strings.TrimSuffix(gateway.URL, "/gateway"), nil, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if requests.Add(1) < 3 {
			http.Error(w, "restarting", http.StatusBadGateway)
			return
		}
		next.ServeHTTP(w, r)
	})
	must(t, pushTo(t, flaky+"/gateway", ranAt(1, "e"), WithBasicAuth(pushgateway.Username, pushgateway.Password)))
	wantSeries(t, gateway.Series(t, "e"), map[string]float64{"auditor_last_run_success": 1})
}

func TestPushgatewayErrorsHoldNoPassword(t *testing.T) {
	// This one sends a push to a login page, which would answer 200, and echoes the credentials.
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); r.URL.Path != "/login" {
			w.Header().Set("Location", "/login")
			w.WriteHeader(http.StatusFound)
			fmt.Fprint(w, password, r.Header.Get("Authorization"))
		}
	}))
	defer server.Close()
	err := pushTo(t, server.URL, ranAt(1, "prod"), WithBasicAuth("me", "hunter2"))
	wantError(t, err, "HTTP 302", "[hidden]Basic [hidden]")

	for _, location := range []string{
		"", "ftp://me:hunter2@host", "http://me:hunter2%@host", "http://me:1/hunter2@host", "http://host?key=hunter2",
	} {
		_, err := NewPushgateway(location)
		wantError(t, err, "Pushgateway's URL")
		wantNone(t, err.Error(), "hunter2")
	}
}
