package populate

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
)

const writers = 12

// Fill creates the cluster in an empty API server. It must have no controllers, which would collect the faults.
func (c Cluster) Fill(ctx context.Context, config *rest.Config) (Result, error) {
	client, err := rest.HTTPClientFor(config)
	if err != nil {
		return Result{}, err
	}
	s := &server{client: client, host: config.Host}
	err = s.each(ctx, definitions, func(i int, create creator) error {
		_, err := create(definition(i))
		return err
	})
	if err == nil {
		err = s.each(ctx, c.namespaces(), c.fillNamespace)
	}
	return Result{Objects: int(s.created.Load()), Faults: c.Faults()}, err
}

type server struct {
	client  *http.Client
	host    string
	created atomic.Int64
}

func (s *server) each(ctx context.Context, count int, fill func(int, creator) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(writers)
	create := func(o object) (types.UID, error) {
		uid, err := s.create(ctx, o)
		if err != nil {
			return "", fmt.Errorf("create %s %s: %w", o.Kind, path.Join(o.Metadata.Namespace, o.Metadata.Name), err)
		}
		s.created.Add(1)
		return uid, nil
	}
	for i := range count {
		group.Go(func() error { return fill(i, create) })
	}
	return group.Wait()
}

func (s *server) create(ctx context.Context, o object) (types.UID, error) {
	o.Status = nil
	body, err := json.Marshal(o)
	if err != nil {
		return "", err
	}
	for attempt := 0; ; attempt++ {
		status, reply, err := s.post(ctx, collection(o), body)
		switch {
		case err != nil:
			return "", err
		case status == http.StatusCreated:
			var created metav1.PartialObjectMetadata
			err = json.Unmarshal(reply, &created)
			return created.UID, err
		// A new CRD answers 404 until it is served.
		case attempt < 240 && (status == http.StatusNotFound || status == http.StatusTooManyRequests):
			time.Sleep(250 * time.Millisecond)
		default:
			return "", fmt.Errorf("status %d: %.400s", status, reply)
		}
	}
}

func collection(o object) string {
	root := "/apis/" + o.APIVersion
	if o.APIVersion == "v1" {
		root = "/api/v1"
	}
	if o.Metadata.Namespace != "" {
		root += "/namespaces/" + o.Metadata.Namespace
	}
	return root + "/" + plural(o.Kind)
}

func (s *server) post(ctx context.Context, collection string, body []byte) (status int, reply []byte, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.host+collection+"?fieldManager=populate", bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1")
	response, err := s.client.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	reply, err = io.ReadAll(response.Body)
	return response.StatusCode, reply, err
}
