package controlplane

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os/exec"
	"strconv"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"

	"auditor/internal/testenv/testtools"
)

var (
	configMaps = schema.GroupVersionResource{Version: "v1", Resource: "configmaps"}
	leases     = schema.GroupVersionResource{Group: "coordination.k8s.io", Version: "v1", Resource: "leases"}
)

func (p *Plane) launch(name string, args ...string) (*testtools.Process, error) {
	find := testtools.Find
	if p.options.Oldest && name != "etcd" {
		find = testtools.FindOldest
	}
	program, err := find(name)
	if name == "etcd" && p.options.Etcd != "" {
		program, err = p.options.Etcd, nil
	}
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(program, args...)
	cmd.Env = p.Env()
	return testtools.Launch(cmd, p.path(name+".log"))
}

func loopback(port int) string { return "127.0.0.1:" + strconv.Itoa(port) }

func (p *Plane) startEtcd() (err error) {
	client, peer := "http://"+loopback(p.ports.etcd), "http://"+loopback(p.ports.peer)
	p.etcd, err = p.launch("etcd",
		"--data-dir", p.path("etcd"), "--quota-backend-bytes", "8589934592", "--unsafe-no-fsync",
		// A lone member need not wait a second to elect itself.
		"--heartbeat-interval", "20", "--election-timeout", "100",
		"--listen-client-urls", client, "--advertise-client-urls", client,
		"--listen-peer-urls", peer, "--initial-advertise-peer-urls", peer, "--initial-cluster", "default="+peer)
	if err != nil {
		return err
	}
	// An API server that finds the port closed backs off for a second.
	return p.etcd.WaitUntil(func() error {
		conn, err := net.Dial("tcp", loopback(p.ports.etcd))
		if err != nil {
			return err
		}
		return conn.Close()
	})
}

func (p *Plane) startAPIServer() (err error) {
	p.apiServer, err = p.launch("kube-apiserver", append([]string{
		"--etcd-servers", "http://" + loopback(p.ports.etcd),
		"--bind-address", "127.0.0.1", "--advertise-address", "127.0.0.1", "--secure-port", strconv.Itoa(p.ports.api),
		"--tls-cert-file", p.path(certFile), "--tls-private-key-file", p.path(keyFile),
		"--token-auth-file", p.path(tokenFile), "--authorization-mode", "RBAC",
		"--service-account-issuer", "https://kubernetes.default.svc",
		"--service-account-key-file", p.path(keyFile), "--service-account-signing-key-file", p.path(keyFile),
		"--service-cluster-ip-range", "10.96.0.0/12", "--endpoint-reconciler-type", "none",
		"--disable-admission-plugins", "ServiceAccount", "--allow-privileged",
		"--enable-aggregator-routing", // Webhooks are reached through endpoints, so no cluster IP is ever dialled.
	}, p.options.APIServerFlags...)...)
	if err != nil {
		return err
	}
	config := p.Config()
	config.Timeout = 20 * time.Second
	client, err := rest.HTTPClientFor(config)
	if err != nil {
		return err
	}
	// The default namespace and its Service are made in the background.
	return p.apiServer.WaitUntil(func() error {
		if err := probe(client, config.Host+"/readyz"); err != nil {
			return err
		}
		return probe(client, config.Host+"/api/v1/namespaces/default/services/kubernetes")
	})
}

func probe(client *http.Client, url string) error {
	response, err := client.Get(url)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("get %s: %s", url, response.Status)
	}
	return nil
}

func (p *Plane) startControllers() error {
	if p.controllers != nil {
		return nil
	}
	// The lease is long, so that neither load nor a restart of the API server ends the leader.
	// A successor would have to sit it out.
	err := p.Dynamic.Resource(leases).Namespace("kube-system").
		Delete(context.Background(), "kube-controller-manager", metav1.DeleteOptions{})
	if err != nil && !apierrors.IsNotFound(err) {
		return fmt.Errorf("release the controller manager's lease: %w", err)
	}
	p.controllers, err = p.launch("kube-controller-manager",
		"--kubeconfig", p.Kubeconfig, "--secure-port", "0", "--kube-api-qps", "500", "--kube-api-burst", "1000",
		"--leader-elect-lease-duration", "10m", "--leader-elect-renew-deadline", "9m",
		"--flex-volume-plugin-dir", p.path("flexvolume"),
		"--service-account-private-key-file", p.path(keyFile), "--root-ca-file", p.path(certFile))
	if err != nil {
		return err
	}
	return p.awaitCollector()
}

// awaitCollector plants garbage and waits for it to go.
func (p *Plane) awaitCollector() error {
	ctx, client := context.Background(), p.Dynamic.Resource(configMaps).Namespace("default")
	bait := &unstructured.Unstructured{}
	bait.SetGroupVersionKind(configMaps.GroupVersion().WithKind("ConfigMap"))
	bait.SetGenerateName("collector-bait-")
	bait.SetOwnerReferences([]metav1.OwnerReference{{APIVersion: "v1", Kind: "ConfigMap", Name: "gone", UID: "gone"}})
	bait, err := client.Create(ctx, bait, metav1.CreateOptions{})
	if err != nil {
		return fmt.Errorf("plant garbage: %w", err)
	}
	return p.controllers.WaitUntil(func() error {
		if _, err := client.Get(ctx, bait.GetName(), metav1.GetOptions{}); !apierrors.IsNotFound(err) {
			return errors.Join(errors.New("garbage is not collected"), err)
		}
		_, err := client.Get(ctx, "kube-root-ca.crt", metav1.GetOptions{})
		return err
	})
}
