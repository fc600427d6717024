package purlintest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/auto"
	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// EditInCloud sets a field of the one resource that matches the pattern behind the stack's
// back, as a person in a console would. The field is written as for [purlin.IgnoreChanges],
// and the value as the API has it in JSON. Nil removes the field.
func (s *Stack) EditInCloud(pattern, field string, to any) {
	s.t.Helper()
	r := s.Resource(pattern)
	if err := s.cloud.edit(r, field, to); err != nil {
		s.t.Fatalf("editing %s of %s: %v", field, label(r.URN), err)
	}
}

// DeleteInCloud deletes the one resource that matches the pattern behind the stack's back.
func (s *Stack) DeleteInCloud(pattern string) {
	s.t.Helper()
	r := s.Resource(pattern)
	live, err := s.cloud.find(r)
	if err == nil {
		err = live.remove()
	}
	if err != nil {
		s.t.Fatalf("deleting %s: %v", label(r.URN), err)
	}
}

// object is a resource as its cloud has it.
type object struct {
	body value.Value
	// write stores a body that differs in one top-level field.
	write  func(body value.Value, field string) error
	remove func() error
}

func (c *cloud) edit(r auto.Resource, field string, to any) error {
	at, err := value.ParsePath(field)
	if err != nil {
		return err
	}
	leaf, err := treeOf(to)
	if err != nil {
		return err
	}
	live, err := c.find(r)
	if err != nil {
		return err
	}
	edited := live.body.With(at, leaf)
	if edited.String() == live.body.String() {
		return errors.New("that changes nothing\nnext: check the field's path, or give another value")
	}
	return live.write(edited, at.Top())
}

func treeOf(v any) (value.Value, error) {
	data, err := json.Marshal(v)
	if err != nil {
		return value.Value{}, err
	}
	return value.ParseJSON(data)
}

func (c *cloud) find(r auto.Resource) (object, error) {
	if strings.HasPrefix(r.URN.Type(), schema.Kubernetes+":") {
		return c.findInCluster(r)
	}
	return c.findInGoogle(r)
}

var errNoObject = errors.New("the cloud has no object of its own for it: it is gone, or is a part of another, as an IAM grant is")

func (c *cloud) findInGoogle(r auto.Resource) (object, error) {
	objects, err := c.google.Objects()
	if err != nil {
		return object{}, err
	}
	// The emulator's names are unescaped, but for a slash inside a segment.
	id, err := url.PathUnescape(strings.ReplaceAll(r.ID, "%2F", "%252F"))
	if err != nil {
		id = r.ID
	}
	i := slices.IndexFunc(objects, func(o emulator.Object) bool {
		return strings.HasSuffix("/"+id, "/"+o.Name) && strings.HasPrefix(r.URN.Type(), schema.Google+":"+o.API+"/")
	})
	if i < 0 {
		return object{}, errNoObject
	}
	key := objects[i].API + "/" + objects[i].Name
	body, err := treeOf(objects[i].Body)
	return object{
		body: body,
		write: func(body value.Value, field string) error {
			return c.google.Edit(key, map[string]any{field: body.Get(field)})
		},
		remove: func() error { return c.google.Remove(key) },
	}, err
}

func (c *cloud) findInCluster(r auto.Resource) (object, error) {
	ctx := context.Background()
	client, err := kubeapi.Connect(ctx, kubeapi.Config{Kubeconfig: c.sandbox.Kubeconfig, Getenv: c.project.Getenv, Connections: &c.connections})
	if err != nil {
		return object{}, err
	}
	at, err := pathInCluster(ctx, client, r.Outputs.Reveal())
	if err != nil {
		return object{}, err
	}
	send := func(request kubeapi.Request) error {
		_, err := client.Do(ctx, request)
		return err
	}
	body, err := client.Get(ctx, at, nil)
	return object{
		body: body,
		write: func(body value.Value, _ string) error {
			return send(kubeapi.Request{Method: http.MethodPut, Path: at, ContentType: kubeapi.JSON, Body: body})
		},
		remove: func() error { return send(kubeapi.Request{Method: http.MethodDelete, Path: at}) },
	}, err
}

func pathInCluster(ctx context.Context, client *kubeapi.Client, fields auto.Value) (string, error) {
	version, kind := fields.Get("apiVersion").String(), fields.Get("kind").String()
	base := "/api/" + version
	if strings.Contains(version, "/") {
		base = "/apis/" + version
	}
	served, err := client.Get(ctx, base, nil)
	if err != nil {
		return "", err
	}
	for _, collection := range served.Get("resources").Items() {
		if plural := collection.Get("name").Text(); collection.Get("kind").Text() == kind && !strings.Contains(plural, "/") {
			if collection.Get("namespaced").Bool() {
				base = path.Join(base, "namespaces", fields.Get("metadata", "namespace").String())
			}
			return path.Join(base, plural, fields.Get("metadata", "name").String()), nil
		}
	}
	return "", fmt.Errorf("the cluster serves no %s in %s", kind, version)
}
