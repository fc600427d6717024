package applier

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/kubernetes/address"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/kubernetes/quirks"
	"github.com/purlin-iac/purlin/internal/value"
)

// Fetch returns the object at an address, in another version if need be. It is null only if the
// API server says that the object is missing, or that the CRD of its kind is.
func Fetch(ctx context.Context, client *kubeapi.Client, a address.Address) (value.Value, error) {
	live, err := fetchExact(ctx, client, a)
	if !kubeapi.Status(err).NotFound() {
		return live, err
	}
	noRoute := err
	if a.Group() != "" {
		if live, err = fetchInAnyVersion(ctx, client, a); !kubeapi.Status(err).NotFound() {
			return live, err
		}
	}
	if !quirks.BuiltinGroup(a.Group()) && !a.Aggregated {
		gone, err := kindGone(ctx, client, a)
		if gone {
			return value.Value{}, nil
		}
		if err != nil {
			noRoute = err
		}
	}
	// The refusal is not wrapped, so that no caller takes it for the object's absence.
	return value.Value{}, &diag.Error{
		Cause: errors.New("the cluster has no route to " + a.Plural + " in " + a.APIVersion +
			", which does not show that the object is gone: " + noRoute.Error()),
		Next: "check any proxy on the way, and that the cluster serves a version of the kind; " +
			"if the object is gone for good, `purlin state rm` forgets it",
	}
}

// fetchExact returns a 404 as an error unless it is the API server's word about this very object.
func fetchExact(ctx context.Context, client *kubeapi.Client, a address.Address) (value.Value, error) {
	live, err := client.Get(ctx, a.Path(), nil)
	if kubeapi.Status(err).Missing(a.Name) {
		return value.Value{}, nil
	}
	if err == nil && live.Get("metadata", "name").Text() != a.Name {
		return value.Value{}, errors.New("the server's reply is not the object; check any proxy on the way")
	}
	return live, err
}

func fetchInAnyVersion(ctx context.Context, client *kubeapi.Client, a address.Address) (value.Value, error) {
	group, err := client.Get(ctx, "/apis/"+url.PathEscape(a.Group()), nil)
	if err != nil {
		return value.Value{}, err
	}
	var versions []string
	for _, version := range group.Get("versions").Items() {
		versions = append(versions, a.Group()+"/"+url.PathEscape(version.Get("version").Text()))
	}
	// The object's own version comes first again: in another it would show as changed.
	own := a.APIVersion
	versions = slices.Insert(slices.DeleteFunc(versions, func(v string) bool { return v == own }), 0, own)
	var live value.Value
	for _, a.APIVersion = range versions {
		if live, err = fetchExact(ctx, client, a); !kubeapi.Status(err).NotFound() {
			break
		}
	}
	return live, err
}

// kindGone reports whether a kind has no CRD, and no other server is registered to keep its objects.
func kindGone(ctx context.Context, client *kubeapi.Client, a address.Address) (bool, error) {
	crd, err := fetchExact(ctx, client, a.DefinitionAddress())
	if err != nil {
		return false, fmt.Errorf("reading its CustomResourceDefinition: %w", err)
	}
	if !crd.IsNull() {
		return false, nil
	}
	_, version, _ := strings.Cut(a.APIVersion, "/")
	registration := address.Address{APIVersion: "apiregistration.k8s.io/v1", Plural: "apiservices", Name: version + "." + a.Group()}
	service, err := fetchExact(ctx, client, registration)
	if kubeapi.Status(err).Forbidden() { // few may read these, and far more kinds come from CRDs
		return true, nil
	}
	if err != nil {
		return false, fmt.Errorf("reading its APIService: %w", err)
	}
	return service.Get("spec", "service").IsNull(), nil
}
