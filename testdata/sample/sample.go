// Package sample shows every shape of generated code, for an imaginary API. The
// runtime's tests are written against it. Package binding gives the rules.
package sample

import (
	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/binding"
)

// Widget is a resource. It has an Output for each field and each argument.
type Widget struct {
	purlin.ResourceBase

	Blob     purlin.Output[[]byte]             `purlin:"blob"`
	Enabled  purlin.Output[bool]               `purlin:"enabled"`
	Extra    purlin.Output[any]                `purlin:"extra"`
	Id       purlin.Output[int64]              `purlin:"id"`
	Labels   purlin.Output[map[string]string]  `purlin:"labels"`
	Mode     purlin.Output[WidgetMode]         `purlin:"mode"`
	Modes    purlin.Output[[]WidgetMode]       `purlin:"modes"`
	Name     purlin.Output[string]             `purlin:"name"`
	Parent   purlin.Output[string]             `purlin:"parent"`
	Part     purlin.Output[Part]               `purlin:"part"`
	Parts    purlin.Output[[]Part]             `purlin:"parts"`
	Port     purlin.Output[purlin.IntOrString] `purlin:"port"`
	Provider purlin.Output[string]             `purlin:"provider"`
	Ratio    purlin.Output[float64]            `purlin:"ratio"`
	SelfLink purlin.Output[string]             `purlin:"selfLink"`
	Size     purlin.Output[int64]              `purlin:"size"`
	Spares   purlin.Output[map[string]Part]    `purlin:"spares"`
	Tags     purlin.Output[[]string]           `purlin:"tags"`
	Urn      purlin.Output[string]             `purlin:"urn"`
}

// WidgetArgs are the writable fields and the parameters.
type WidgetArgs struct {
	Blob     purlin.Input[[]byte]            `purlin:"blob"`
	Enabled  purlin.Input[bool]              `purlin:"enabled"`
	Extra    purlin.Input[any]               `purlin:"extra"`
	Labels   purlin.Input[map[string]string] `purlin:"labels"`
	Mode     purlin.Input[WidgetMode]        `purlin:"mode"`
	Modes    purlin.Input[[]WidgetMode]      `purlin:"modes"`
	Name     purlin.Input[string]            `purlin:"name"`
	Parent   purlin.Input[string]            `purlin:"parent"`
	Part     purlin.Input[Part]              `purlin:"part"`
	Parts    purlin.Input[[]Part]            `purlin:"parts"`
	Port     purlin.IntOrStringInput         `purlin:"port"`
	Provider purlin.Input[string]            `purlin:"provider"`
	Ratio    purlin.Input[float64]           `purlin:"ratio"`
	Size     purlin.Input[int64]             `purlin:"size"`
	Spares   purlin.Input[map[string]Part]   `purlin:"spares"`
	Tags     purlin.Input[[]string]          `purlin:"tags"`
	Urn      purlin.Input[string]            `purlin:"urn"`
}

// NewWidget declares a Widget.
func NewWidget(ctx *purlin.Context, name string, args *WidgetArgs, opts ...purlin.Option) (*Widget, error) {
	return binding.New[Widget](ctx, "google-native:sample/v1:Widget", name, args, opts)
}

// GetWidget declares a Widget that exists already and is only read.
func GetWidget(ctx *purlin.Context, name string, id purlin.Input[string], opts ...purlin.Option) (*Widget, error) {
	return binding.Get[Widget](ctx, "google-native:sample/v1:Widget", name, id, opts)
}

// LookupWidget reads a Widget now.
func LookupWidget(ctx *purlin.Context, id string, opts ...purlin.Option) (*WidgetValue, error) {
	return binding.Lookup[WidgetValue](ctx, "google-native:sample/v1:Widget", id, opts)
}

// WidgetValue is a Widget as plain values.
type WidgetValue struct {
	Blob   []byte             `purlin:"blob"`
	Extra  any                `purlin:"extra"`
	Id     int64              `purlin:"id"`
	Labels map[string]string  `purlin:"labels"`
	Mode   WidgetMode         `purlin:"mode"`
	Name   string             `purlin:"name"`
	Parts  []Part             `purlin:"parts"`
	Port   purlin.IntOrString `purlin:"port"`
	Ratio  float64            `purlin:"ratio"`
}

// WidgetMode is an enum.
type WidgetMode string

// The values of WidgetMode.
const (
	WidgetModeFast WidgetMode = "FAST"
	WidgetModeSafe WidgetMode = "SAFE"
)

func (WidgetMode) PurlinInput(WidgetMode) {}

// Part is a nested schema that contains itself.
type Part struct {
	Count int64  `purlin:"count"`
	InUse int64  `purlin:"inUse"` // output only
	Inner *Part  `purlin:"inner"`
	Name  string `purlin:"name"`
	Parts []Part `purlin:"parts"`
}

// PartArgs is an Input[Part].
type PartArgs struct {
	Count purlin.Input[int64]  `purlin:"count"`
	Inner purlin.Input[Part]   `purlin:"inner"`
	Name  purlin.Input[string] `purlin:"name"`
	Parts purlin.Input[[]Part] `purlin:"parts"`
}

func (*PartArgs) PurlinInput(Part) {}

// PartList is an Input[[]Part].
type PartList []PartArgs

func (PartList) PurlinInput([]Part) {}

// Gadget is a resource with constants and required arguments.
type Gadget struct {
	purlin.ResourceBase

	ApiVersion purlin.Output[string] `purlin:"apiVersion"`
	Kind       purlin.Output[string] `purlin:"kind"`
	Metadata   purlin.Output[Part]   `purlin:"metadata"`
	Region     purlin.Output[string] `purlin:"region"`
}

// GadgetArgs needs region and metadata.name.
type GadgetArgs struct {
	_ struct{} `purlin:"apiVersion" const:"sample/v1"`
	_ struct{} `purlin:"kind" const:"Gadget"`

	Metadata purlin.Input[Part]   `purlin:"metadata" required:"name"`
	Region   purlin.Input[string] `purlin:"region" required:"true"`
}

// NewGadget declares a Gadget.
func NewGadget(ctx *purlin.Context, name string, args *GadgetArgs, opts ...purlin.Option) (*Gadget, error) {
	return binding.New[Gadget](ctx, "kubernetes:sample/v1:Gadget", name, args, opts)
}
