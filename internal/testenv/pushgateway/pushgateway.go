// Package pushgateway runs a real Prometheus Pushgateway on loopback.
package pushgateway

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"auditor/internal/testenv/testtools"
)

// The credentials that [Options.BasicAuth] demands.
const (
	Username     = "pusher"
	Password     = "push/s3cret pw"
	passwordHash = "$2b$04$abcdefghijklmnopqrstuuoAPJVY05EHgft9Qju57qNZvu8WYmXjy" // bcrypt
)

// Options says how to run the gateway.
type Options struct {
	BasicAuth bool
	// PathPrefix is empty, or like "/gateway".
	PathPrefix string
}

// Server is a running gateway that keeps nothing on disk.
type Server struct {
	// URL includes the path prefix.
	URL     string
	options Options
}

// Start runs a gateway for the length of a test, which is skipped under -short.
func Start(t testing.TB, options Options) *Server {
	t.Helper()
	program := testtools.Path(t, "prometheus-pushgateway")
	address := fmt.Sprintf("127.0.0.1:%d", testtools.FreePort(t))
	cmd := exec.Command(program, "--web.listen-address="+address, "--persistence.file=", "--web.route-prefix="+options.PathPrefix)
	if options.BasicAuth {
		config := filepath.Join(t.TempDir(), "web.yaml")
		if err := os.WriteFile(config, fmt.Appendf(nil, "basic_auth_users: {%s: %q}", Username, passwordHash), 0o600); err != nil {
			t.Fatal(err)
		}
		cmd.Args = append(cmd.Args, "--web.config.file="+config)
	}
	server := &Server{URL: "http://" + address + options.PathPrefix, options: options}
	err := testtools.Start(t, cmd).WaitUntil(func() error {
		_, err := server.get("/-/ready")
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return server
}

// Env points auditor at the gateway.
func (s *Server) Env() []string {
	env := []string{"AUDITOR_PUSHGATEWAY=" + s.URL}
	if s.options.BasicAuth {
		env = append(env, "AUDITOR_PUSHGATEWAY_USERNAME="+Username, "AUDITOR_PUSHGATEWAY_PASSWORD="+Password)
	}
	return env
}

func (s *Server) get(path string) (string, error) {
	request, err := http.NewRequest(http.MethodGet, s.URL+path, nil)
	if err != nil {
		return "", err
	}
	request.SetBasicAuth(Username, Password)
	response, err := (&http.Client{Timeout: testtools.Patience}).Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("GET %s: %s", path, response.Status)
	}
	body, err := io.ReadAll(response.Body)
	return string(body), err
}

// Text is what Prometheus would scrape.
func (s *Server) Text(t testing.TB) string {
	t.Helper()
	text, err := s.get("/metrics")
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// Series is [Parse] of what the gateway holds.
func (s *Server) Series(t testing.TB, cluster string) map[string]float64 {
	t.Helper()
	return Parse(t, s.Text(t), cluster)
}

// Parse picks a cluster's auditor_ gauges out of a scrape. Its keys are like `auditor_gaps` and
// `auditor_findings{check="orphan",namespace="shop",severity="error"}`, without cluster, job, instance or empty labels.
func Parse(t testing.TB, scrape, cluster string) map[string]float64 {
	t.Helper()
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(strings.NewReader(scrape))
	if err != nil {
		t.Fatal(err)
	}
	series := map[string]float64{}
	for name, family := range families {
		for _, metric := range family.GetMetric() {
			labels := model.Metric{model.MetricNameLabel: model.LabelValue(name)}
			for _, label := range metric.GetLabel() {
				if label.GetValue() != "" {
					labels[model.LabelName(label.GetName())] = model.LabelValue(label.GetValue())
				}
			}
			if strings.HasPrefix(name, "auditor_") && string(labels["cluster"]) == cluster {
				delete(labels, "cluster")
				delete(labels, model.JobLabel)
				delete(labels, model.InstanceLabel)
				series[strings.ReplaceAll(labels.String(), `", `, `",`)] = metric.GetGauge().GetValue()
			}
		}
	}
	return series
}
