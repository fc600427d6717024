package kubeapi

import (
	"context"
	"errors"
	"net/http"
	"net/url"

	"github.com/purlin-iac/purlin/internal/value"
)

// OnlyMetadata asks for a list without the objects' contents. A server that cannot do that sends them whole.
const OnlyMetadata = JSON + ";as=PartialObjectMetadataList;g=meta.k8s.io;v=v1," + JSON

// EachMetadata calls visit with the metadata of every object in a collection, a page at a time.
func (c *Client) EachMetadata(ctx context.Context, collection string, visit func(metadata value.Value)) error {
	return c.each(ctx, collection, OnlyMetadata, func(item value.Value) { visit(item.Get("metadata")) })
}

// EachObject is EachMetadata for whole objects. Those of a built-in kind do not state their type.
func (c *Client) EachObject(ctx context.Context, collection string, visit func(object value.Value)) error {
	return c.each(ctx, collection, JSON, visit)
}

func (c *Client) each(ctx context.Context, collection, accept string, visit func(item value.Value)) error {
	query := url.Values{"limit": {"500"}}
	for {
		reply, err := c.Do(ctx, Request{Method: http.MethodGet, Path: collection, Query: query, Accept: accept})
		if err != nil {
			return err
		}
		if reply.Object.Get("metadata").IsNull() {
			return errors.New("the reply is not a list")
		}
		for _, item := range reply.Object.Get("items").Items() {
			visit(item)
		}
		next := reply.Object.Get("metadata", "continue").Text()
		if next == "" {
			return nil
		}
		query.Set("continue", next)
	}
}
