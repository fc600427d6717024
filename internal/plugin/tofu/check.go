package tofu

import (
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/zclconf/go-cty/cty"

	"github.com/purlin-iac/purlin/internal/plugin/tofu/model"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// declaration is one set of inputs in each of its forms.
type declaration struct {
	given  value.Object
	config cty.Value
	// stored lacks the write-only values that all has.
	stored, all value.Object
}

func (k *kind) declare(given value.Object) (*declaration, error) {
	config, err := k.body.Config(given)
	if err != nil {
		return nil, err
	}
	stored, all := k.body.Inputs(config)
	return &declaration{given: given, config: config, stored: model.MarkLike(stored, given), all: model.MarkLike(all, given)}, nil
}

// declarationOf returns the declaration that Check made an object from.
func (h *hosted) declarationOf(k *kind, u urn.URN, checked *provider.Object) (*declaration, error) {
	if d := h.memory.declared.get(u); d != nil && value.Equal(d.stored.Value(), checked.Inputs.Value()) {
		return d, nil
	}
	return k.declare(checked.Inputs)
}

type digest [sha256.Size]byte

func digestOf(token string, tree value.Object) digest {
	return sha256.Sum256(tree.AppendJSON([]byte(token)))
}

// Check implements provider.Provider.
func (h *hosted) Check(ctx context.Context, req provider.CheckRequest) (checked provider.Checked, err error) {
	token := req.URN.Type()
	k, err := h.resource(token)
	if err != nil {
		return checked, err
	}
	d := h.memory.declared.get(req.URN)
	if d == nil || !value.Identical(d.given.Value(), req.Inputs.Value()) {
		if d, err = k.declare(req.Inputs); err != nil {
			return checked, err
		}
		h.memory.declared.put(req.URN, d)
		h.memory.noteTimeouts(token, d.stored)
	}
	if !h.wasValidated(req, d) {
		warnings, err := h.memory.validated.get(digestOf(token, d.all), func() ([]string, error) {
			report := h.report(k, d.all)
			warnings, err := h.client.ValidateResource(ctx, k.schema, d.config)
			return report.warnings(warnings), report.error(err)
		})
		if err != nil {
			return checked, err
		}
		for _, warning := range warnings {
			checked.Warnings = append(checked.Warnings, urn.ShortType(token)+": "+warning)
		}
	}
	checked.Inputs, checked.Identity = d.stored, model.Identity(h.opts.Source, k.schema.Name, d.stored)
	if !value.Equal(d.all.Value(), d.stored.Value()) {
		checked.Unstored = d.all
	}
	checked.Private = model.Record{}.WithSecretOutputs(req.SecretOutputs).Private
	if req.Old == nil {
		return checked, nil
	}
	checked.ID = req.Old.ID
	if len(req.SecretOutputs) > 0 || d.all.Value().HasSecret() {
		checked.ID = recordOf(req.Old).Conceal(recordOf(&checked.Object), d.all).ID(req.Old.ID)
	}
	if h.configure == nil {
		checked.Warnings = append(checked.Warnings, fmt.Sprintf("the settings of a provider %s are not known yet, so its objects "+
			"were not read; the apply stops at any that needs more than this plan shows", h.opts.Source))
	}
	return checked, nil
}

// wasValidated reports whether this version of the plugin has accepted these very inputs in an earlier run.
func (h *hosted) wasValidated(req provider.CheckRequest, d *declaration) bool {
	if req.Old == nil || req.Old.Version.Provider != h.opts.Version || h.memory.upgraded.get(req.URN) {
		return false
	}
	return value.Equal(req.Old.Inputs.Value(), d.all.Value())
}
