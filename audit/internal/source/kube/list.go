package kube

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"

	"auditor/audit/internal/graph"
	"auditor/audit/internal/source/decode"
	"auditor/audit/internal/source/wire"
)

const (
	acceptMetadata = "application/vnd.kubernetes.protobuf;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1," +
		"application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json"
	acceptProtobuf = "application/vnd.kubernetes.protobuf,application/json"

	// maxJSONPage keeps within reason a page that the server, or the dynamic client, holds whole.
	maxJSONPage = 500
	// maxExpiries is how often one list may outlive its continue token.
	maxExpiries = 5
	readBuffer  = 64 << 10
)

var errNotAList = errors.New("the answer is not a Kubernetes list")

// lister lists one scope after another, and keeps its buffers between them.
type lister struct {
	*Client
	decoder *decode.Decoder
	buffer  *bufio.Reader
}

// page is one answer to a list.
type page struct {
	objects []*graph.Object
	next    string
}

// list returns everything in a scope. If a conversion webhook is broken, the stored version still lists.
func (l *lister) list(ctx context.Context, want graph.Want, cached bool) ([]*graph.Object, error) {
	if len(rest.IsValidPathSegmentName(want.Namespace))+len(rest.IsValidPathSegmentName(want.Name)) > 0 {
		return nil, nil // A reference may hold any text, but no object has such a name.
	}
	versions := want.Resource.Versions
	if stored, known := l.storedVersions.Load(want.Resource.Name()); known {
		at := max(0, slices.Index(versions, stored.(string)))
		versions = slices.Concat(versions[at:], versions[:at])
	}
	var firstErr error
	for _, version := range versions {
		objects, err := l.listAt(ctx, want, version, cached)
		if err == nil {
			if firstErr != nil { // Later lists need not fail first.
				l.storedVersions.Store(want.Resource.Name(), version)
			}
			return objects, nil
		}
		if firstErr == nil {
			firstErr = err
		}
		if statusCode(err) != http.StatusInternalServerError || want.Resource.Builtin {
			break
		}
	}
	return nil, firstErr
}

func (l *lister) listAt(ctx context.Context, want graph.Want, version string, cached bool) ([]*graph.Object, error) {
	options := metav1.ListOptions{Limit: int64(l.options.PageSize), LabelSelector: want.Selector}
	if want.Name != "" {
		options.FieldSelector = nameSelector(want.Name)
	}
	read := l.streamedPage
	if l.options.Dynamic {
		read = l.dynamicPage
	}
	if l.options.Dynamic || want.Body && !decode.HasProtobuf(want.Resource, version) {
		options.Limit = min(options.Limit, maxJSONPage)
	}
	var objects []*graph.Object
	for expiries := 0; ; {
		options.ResourceVersion, options.ResourceVersionMatch = "", ""
		if cached && options.Continue == "" { // "0" would allow the cache too, but has the server ignore the limit.
			options.ResourceVersion, options.ResourceVersionMatch = "1", metav1.ResourceVersionMatchNotOlderThan
		}
		var p page
		err := l.retry(ctx, func(ctx context.Context) (err error) {
			p, err = read(ctx, want, version, options)
			return err
		})
		var expired *apierrors.StatusError
		switch {
		case statusCode(err) == http.StatusGone && expiries < maxExpiries && errors.As(err, &expired):
			// The new token goes on from the same key at a later moment, so nothing that lasts is missed.
			if expiries++; expired.ErrStatus.Continue == "" {
				objects = nil
			}
			options.Continue, cached = expired.ErrStatus.Continue, false
			continue
		case options.ResourceVersion != "" && (statusCode(err) == http.StatusBadRequest || statusCode(err) == http.StatusUnprocessableEntity):
			cached = false // An aggregated API need not know the option.
			continue
		case err != nil:
			return nil, err
		case p.next != "" && p.next == options.Continue:
			return nil, errors.New("the server gave the same page twice")
		}
		if objects, options.Continue = append(objects, p.objects...), p.next; p.next == "" {
			return objects, nil
		}
	}
}

func nameSelector(name string) string {
	return fields.OneTermEqualSelector("metadata.name", name).String()
}

func (l *lister) dynamicPage(ctx context.Context, want graph.Want, version string, options metav1.ListOptions) (page, error) {
	resource := schema.GroupVersionResource{Group: want.Resource.Group, Version: version, Resource: want.Resource.Plural}
	list, err := l.dynamic.Resource(resource).Namespace(want.Namespace).List(ctx, options)
	if err != nil {
		return page{}, withoutContent(err)
	}
	p := page{next: list.GetContinue()}
	for _, item := range list.Items {
		o, err := l.decoder.Unstructured(want.Resource, version, item.Object)
		if err != nil {
			return page{}, permanent{fmt.Errorf("decode %s: %w", item.GetName(), err)}
		}
		p.objects = append(p.objects, o)
	}
	return p, nil
}

// withoutContent replaces the errors in which client-go quotes the response, which may hold Secrets.
func withoutContent(err error) error {
	if runtime.IsMissingKind(err) || runtime.IsMissingVersion(err) {
		return errNotAList
	}
	return err
}

func (l *lister) streamedPage(ctx context.Context, want graph.Want, version string, options metav1.ListOptions) (page, error) {
	r := want.Resource
	request := l.protobuf.Get().AbsPath("/apis", r.Group, version)
	if r.Group == "" {
		request = l.protobuf.Get().AbsPath("/api", version)
	}
	request.NamespaceIfScoped(want.Namespace, want.Namespace != "").Resource(r.Plural).Param("limit", strconv.FormatInt(options.Limit, 10))
	for _, parameter := range [][2]string{
		{"continue", options.Continue}, {"fieldSelector", options.FieldSelector}, {"labelSelector", options.LabelSelector},
		{"resourceVersion", options.ResourceVersion}, {"resourceVersionMatch", string(options.ResourceVersionMatch)},
	} {
		if parameter[1] != "" {
			request.Param(parameter[0], parameter[1])
		}
	}
	accept, decodeItem := acceptMetadata, l.decoder.Metadata
	if want.Body {
		accept, decodeItem = acceptProtobuf, l.decoder.Protobuf
		if !decode.HasProtobuf(r, version) {
			accept = runtime.ContentTypeJSON
		}
	}
	response, err := request.SetHeader("Accept", accept).Stream(ctx)
	if statusCode(err) == http.StatusNotAcceptable {
		return l.dynamicPage(ctx, want, version, options)
	} else if err != nil {
		return page{}, err
	}
	defer response.Close()
	l.buffer.Reset(response)
	if !wire.IsProtobuf(l.buffer) {
		return l.jsonPage(want, version)
	}
	var p page
	p.next, err = wire.ReadList(l.buffer, func(item []byte) error {
		o, err := decodeItem(r, item)
		p.objects = append(p.objects, o)
		return err
	})
	return p, err
}

// jsonPage reads custom resources, or the answer of an aggregated API that has no protobuf, whose items may be metadata alone.
func (l *lister) jsonPage(want graph.Want, version string) (page, error) {
	var p page
	list, err := wire.ReadJSONList(l.buffer, func(item []byte) error {
		o, err := l.decoder.JSON(want.Resource, version, item)
		if err != nil {
			return permanent{err}
		}
		p.objects = append(p.objects, o)
		return nil
	})
	if err == nil && !strings.HasSuffix(list.Kind, "List") {
		err = errNotAList
	}
	if p.next = list.Continue; list.Kind == "PartialObjectMetadataList" {
		for _, o := range p.objects {
			o.Body = nil
		}
	}
	return p, err
}
