package sdk

import (
	"fmt"
	"reflect"
	"strconv"

	"github.com/purlin-iac/purlin/internal/sdk/wire"
)

// stackOutputType is goal.StackOutput, whose package a program does not get.
const stackOutputType = "pulumi:purlin:StackOutput"

// StackOutput reads another stack's output through pointer, and returns it as an
// Output. Should that fail, so does the run.
func (c *Context) StackOutput(stack, name string, pointer any) Output {
	target := reflect.ValueOf(pointer).Elem()
	found, f := c.readStackOutput(stack, name)
	if f != nil {
		c.reportAt(callSite(2), "", &flaw{cause: fmt.Sprintf("output %q of stack %q: %s", name, stack, f.cause), next: f.next})
		return Output{}
	}
	v := found.Outputs["value"]
	if f := (decoder{}).decode(v, target); f != nil {
		if !v.HasSecret() && len(f.at) > 0 { // the keys of a secret map are secret too
			f.cause = fmt.Sprintf("at %s, %s", f.at, f.cause)
		}
		c.reportAt(callSite(2), "", &flaw{
			cause: fmt.Sprintf("output %q of stack %q: %s; the stack has %s", name, stack, f.cause, found.Outputs["others"].Text()),
			next:  "give StackOutput a type that fits",
		})
		return Output{}
	}
	switch {
	case v.IsNull():
		return Output{}
	case v.HasSecret():
		return Secret(target.Interface())
	}
	return Any(target.Interface())
}

func (c *Context) readStackOutput(stack, name string) (*wire.Found, *flaw) {
	if f := checkText(stack + "/" + name); f != nil {
		return nil, f
	}
	request := &wire.Lookup{Token: stackOutputType, ID: strconv.Quote(stack) + name}
	found, err := c.ask(&request.Call, wire.FromProgram{Lookup: request})
	if err != nil {
		return nil, &flaw{cause: err.Error()}
	}
	if len(found.Problems) > 0 {
		return nil, &flaw{cause: found.Problems[0].Cause, next: found.Problems[0].Next}
	}
	if found.Error != "" {
		return nil, &flaw{cause: found.Error}
	}
	return found, nil
}
