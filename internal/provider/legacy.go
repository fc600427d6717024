package provider

import (
	"context"
	"slices"

	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// This file serves the providers that do not have Plan yet, and goes with the last of them.

// Legacy is a provider with Diff and Preview in place of Plan.
type Legacy interface {
	Check(context.Context, CheckRequest) (Checked, error)
	Diff(context.Context, DiffRequest) (Diff, error)
	Preview(context.Context, PreviewRequest) (Preview, error)
	Read(context.Context, Stored) (*Object, error)
	Lookup(context.Context, LookupRequest) (*Object, error)
	Create(context.Context, Mutation) (Object, error)
	Update(context.Context, Mutation) (Object, error)
	Delete(context.Context, Mutation) error
	Recover(context.Context, Mutation) (*Object, error)
}

type LegacyFactory func(Config) (Legacy, error)

type DiffRequest struct {
	URN      urn.URN
	Old, New Object
}

type Diff struct {
	Changes         []Change
	Warnings        []string
	Clash, Destroys string
}

type PreviewRequest struct {
	URN             urn.URN
	Old             *Object
	New             Object
	Changes         []Change
	Vacating, Quick bool
}

type Preview struct {
	Outputs  value.Object
	Missing  map[string]error
	Warnings []string
	Destroys string
}

type Briefed interface{ Brief(Stored) }

type Appraiser interface {
	Loss(context.Context, LossRequest) (Loss, error)
	Containers(Stored) []string
}

type LossRequest struct {
	Stored
	Vanished bool
	Managed  func(identity string) bool
}

type Loss struct{ Data, Hosts string }

const DeleteWarningKey = "deleteWarning"

func (o Object) DeleteWarnings() []string {
	if text := o.Private[DeleteWarningKey].Text(); text != "" {
		return []string{text}
	}
	return nil
}

// Adapt returns the Factory for a legacy one.
func Adapt(factory LegacyFactory) Factory {
	return func(_ context.Context, config Config) (Provider, error) {
		old, err := factory(config)
		if err != nil {
			return nil, err
		}
		return Adapted(old), nil
	}
}

// Adapted returns the Provider for a legacy one.
func Adapted(old Legacy) Provider {
	if bulk, ok := old.(BulkReader); ok {
		return struct {
			adapter
			BulkReader
		}{adapter{Legacy: old}, bulk}
	}
	return adapter{Legacy: old}
}

type adapter struct {
	Legacy
	InProcess
}

func (a adapter) ObserveStored(stored Stored) {
	if briefed, ok := a.Legacy.(Briefed); ok {
		briefed.Brief(stored)
	}
}

func (a adapter) Containers(stored Stored) []string {
	if appraiser, ok := a.Legacy.(Appraiser); ok {
		return appraiser.Containers(stored)
	}
	return nil
}

func (a adapter) Plan(ctx context.Context, req PlanRequest) (plan Plan, err error) {
	if req.New == nil {
		loss := Loss{Data: OwnData}
		if appraiser, ok := a.Legacy.(Appraiser); ok {
			loss, err = appraiser.Loss(ctx, LossRequest{Stored{req.URN, *req.Old}, req.Vanished, req.Managed})
		}
		return Plan{Destroys: loss.Data, Hosts: loss.Hosts, Warnings: req.Old.DeleteWarnings()}, err
	}
	if req.Old != nil {
		diff, err := a.Diff(ctx, DiffRequest{req.URN, *req.Old, *req.New})
		plan = Plan{Changes: diff.Changes, Warnings: diff.Warnings, Clash: diff.Clash, Destroys: diff.Destroys}
		if len(diff.Changes) > 0 {
			err = NotInPlace(err)
		}
		if err != nil || !req.InPlace(plan.Changes) {
			return plan, err
		}
	}
	if req.Effort == ChangesOnly {
		return plan, nil
	}
	preview, err := a.Preview(ctx, PreviewRequest{req.URN, req.Old, *req.New, plan.Changes, req.Vacating, req.Effort == Quick})
	plan.Outputs, plan.Missing, plan.Warnings = preview.Outputs, preview.Missing, slices.Concat(plan.Warnings, preview.Warnings)
	if req.Old == nil {
		plan.Destroys = preview.Destroys
	}
	return plan, err
}
