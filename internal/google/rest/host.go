package rest

import (
	"context"
	"slices"
	"time"

	"github.com/purlin-iac/purlin/internal/google/model"
	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// Host lends a provider's connection and settings to the other lifecycles, and to callers that need a call of their own.
type Host struct{ cloud *Plain }

// NewHosts returns the function that connects to Google under one configuration. Its hosts share their connections and limits.
func NewHosts(options Options) func(provider.Config) (Host, error) {
	return newShared(options).configure
}

// Plain returns the lifecycle of plain types: those that are created, read, updated and deleted by REST's usual methods.
func (h Host) Plain() *Plain { return h.cloud }

// Schemas returns the schemas, with the project's rules applied.
func (h Host) Schemas() schema.Source { return h.cloud.Schemas }

// Client returns the client, with its credentials, limits and log.
func (h Host) Client() *transport.Client { return h.cloud.client }

// Dir returns the folder from which relative paths start.
func (h Host) Dir() string { return h.cloud.Dir }

// Offline reports whether this is a preview that does not know the credentials yet.
func (h Host) Offline() bool { return h.cloud.offline }

// Default returns the configured value for an argument, which may be null or unknown.
func (h Host) Default(argument string) value.Value {
	return h.cloud.settings[model.SettingFor(argument)]
}

// Retrying paces the tries of one call.
func (h Host) Retrying(status func(string)) *transport.Backoff { return h.cloud.retrying(status) }

// Pages returns the pages of a list, as the client does.
func (h Host) Pages(ctx context.Context, req transport.Request) ([]value.Value, error) {
	return h.cloud.client.Pages(ctx, req, func() *transport.Backoff { return h.cloud.retrying(nil) })
}

// Polling paces a wait. A budget of 0 leaves the end to the context.
func (h Host) Polling(budget time.Duration) *transport.Backoff { return h.cloud.polling(budget) }

// SameProject reports whether two ids or numbers are of one project.
func (h Host) SameProject(ctx context.Context, a, b string) bool {
	return h.cloud.comparer(ctx, nil, nil).SameProject(a, b)
}

// HoldsData reports whether stored data goes with an object.
func (h Host) HoldsData(resource *schema.Resource, req provider.PlanRequest) (bool, error) {
	holding, err := h.cloud.quirks.Holding(req.URN.Type(), resource.Lifecycle)
	if err != nil {
		return false, err
	}
	excepted := slices.ContainsFunc(holding.Except, func(condition quirks.Condition) bool {
		if arg := resource.Args.Find(condition.Path.Top()); arg != nil && arg.Flags.Has(schema.Parameter) {
			// An argument such as deletePolicy steers our own delete, and nobody else's.
			return !req.Vanished && condition.MetBy(req.Old.Inputs)
		}
		return condition.MetBy(req.Old.Outputs)
	})
	return holding.Data != excepted, nil
}

// Takes returns the identities of the objects that are deleted with a stored one
// although their names do not lie under its name, such as a machine's disks.
func (h Host) Takes(stored provider.Stored) []string {
	k, at, err := h.cloud.locate(stored.URN.Type(), stored.Object)
	if err != nil {
		return nil // whatever plans the object reports this
	}
	return k.References.Takes(stored.Object, at)
}

// OnlyForgets reports whether the deletion of a stored object leaves it in the cloud.
func (h Host) OnlyForgets(stored provider.Stored) bool {
	k, _, err := h.cloud.locate(stored.URN.Type(), stored.Object)
	return err == nil && k.Routes.Deleter() == nil
}

// Restore completes an object of which another tool kept the id, inputs and outputs.
// It makes no call, and finds no fault with inputs that the service once took. The id
// outranks them, since it says which object there is.
func (h Host) Restore(stored provider.Stored) (provider.Object, error) {
	k, err := h.cloud.kind(stored.URN.Type())
	if err != nil {
		return provider.Object{}, err
	}
	return k.Restored(stored.Object, h.cloud.settings)
}

// Written returns what state keeps of checked inputs that a lifecycle has written by a call
// of its own. The outputs that it is given are the answer to that call.
func (h Host) Written(ctx context.Context, stored provider.Stored) (provider.Object, error) {
	made := stored.Object
	k, at, err := h.cloud.locate(stored.URN.Type(), made)
	if err != nil {
		return provider.Object{}, err
	}
	answer := made.Outputs
	made.Outputs = nil
	object := k.ObjectFrom(at, made, made.Inputs, answer)
	h.cloud.comparer(ctx, k, at).Observer().FirstBaseline(made.Inputs, answer, answer).StoreIn(&object)
	return object, nil
}
