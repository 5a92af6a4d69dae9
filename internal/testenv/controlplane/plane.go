// Package controlplane runs a real etcd, kube-apiserver and kube-controller-manager on loopback.
// There is no kubelet or scheduler, so Pods stay Pending.
package controlplane

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"auditor/internal/testenv/testtools"
)

// Options says what to run.
type Options struct {
	// Controllers adds the controller manager, and with it the garbage collector.
	Controllers bool
	// Oldest selects the oldest supported Kubernetes, as AUDITOR_TEST_KUBERNETES=oldest does for every plane.
	Oldest bool
	// Etcd is the path of an etcd to run in place of the tests' own.
	Etcd string
	// APIServerFlags are added to kube-apiserver's.
	APIServerFlags []string
}

// Plane is a running control plane. Its clients may be shared; starting and stopping its parts is for one goroutine.
type Plane struct {
	// Kubeconfig is the path of an administrator's kubeconfig, which names no other file.
	Kubeconfig string
	// Dynamic is an administrator's unthrottled client.
	Dynamic dynamic.Interface

	dir     string
	options Options
	config  *rest.Config
	ports   struct{ etcd, peer, api int }

	etcd, apiServer, controllers *testtools.Process
}

// Start runs a plane for the length of a test, which is skipped under -short.
func Start(t testing.TB, options Options) *Plane {
	t.Helper()
	testtools.Path(t, "etcd")
	plane, err := Launch(t.TempDir(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(plane.Stop)
	return plane
}

// Launch runs a plane that keeps its data and logs in dir, and resumes from the data that is there.
func Launch(dir string, options Options) (*Plane, error) {
	switch version := os.Getenv("AUDITOR_TEST_KUBERNETES"); version {
	case "":
	case "oldest":
		options.Oldest = true
	default:
		return nil, fmt.Errorf(`AUDITOR_TEST_KUBERNETES is %q; it can only be "oldest" or empty`, version)
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	p := &Plane{dir: dir, options: options, Kubeconfig: filepath.Join(dir, "kubeconfig")}
	steps := []func() error{p.reservePorts, p.writeCredentials, p.startEtcd, p.startAPIServer}
	if options.Controllers {
		steps = append(steps, p.startControllers)
	}
	for _, step := range steps {
		if err := step(); err != nil {
			p.Stop()
			return nil, fmt.Errorf("start a control plane: %w", err)
		}
	}
	return p, nil
}

// Stop ends every server, and leaves the data in place. It may be called again.
func (p *Plane) Stop() {
	p.StopControllers()
	p.apiServer.Kill()
	p.etcd.Stop()
}

// StartControllers starts the controller manager, if it is not running, and waits until it collects garbage.
func (p *Plane) StartControllers(t testing.TB) {
	t.Helper()
	if err := p.startControllers(); err != nil {
		t.Fatal(err)
	}
}

// StopControllers kills the controller manager, so that nothing is collected.
func (p *Plane) StopControllers() {
	p.controllers.Kill()
	p.controllers = nil
}

// RestartAPIServer kills the API server, starts it again on the same port, and waits until it is ready.
// It returns its error so that it can be called from outside a test's goroutine.
func (p *Plane) RestartAPIServer() error {
	p.apiServer.Kill()
	return p.startAPIServer()
}

// Config is an administrator's unthrottled client configuration, which the caller may change.
func (p *Plane) Config() *rest.Config { return rest.CopyConfig(p.config) }

// PIDs identifies the servers, for measuring what they use.
func (p *Plane) PIDs() (apiServer, etcd int) { return p.apiServer.PID(), p.etcd.PID() }

// Env is the whole environment for a child process. Nothing is inherited, so the child knows no other cluster and
// none of the user's credentials. In exec.Cmd, a variable that is appended overrides one of these.
func (p *Plane) Env() []string {
	return []string{
		"KUBECONFIG=" + p.Kubeconfig,
		"HOME=" + p.path("home"),
		"XDG_STATE_HOME=" + p.path("state"),
		"TMPDIR=" + os.TempDir(),
		"AWS_EC2_METADATA_DISABLED=true",
		"PATH=" + testtools.SearchPath(),
	}
}

func (p *Plane) path(name string) string { return filepath.Join(p.dir, name) }

func (p *Plane) reservePorts() (err error) {
	for _, port := range []*int{&p.ports.etcd, &p.ports.peer, &p.ports.api} {
		if *port, err = testtools.ReservePort(); err != nil {
			return err
		}
	}
	return nil
}
