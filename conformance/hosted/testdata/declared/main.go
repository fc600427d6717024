// This program declares what declared.json says, so that one list of edits serves both tools.
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"strings"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/binding"
)

// resource has the outputs that an edit may refer to.
type resource struct {
	purlin.ResourceBase
	Result        purlin.Output[any] `purlin:"result"`
	Name          purlin.Output[any] `purlin:"name"`
	Token         purlin.Output[any] `purlin:"token"`
	Revision      purlin.Output[any] `purlin:"revision"`
	PrivateKeyPem purlin.Output[any] `purlin:"private_key_pem"`
}

// outputs has those of the resources so far, by how OpenTofu refers to them.
var outputs = map[string]purlin.Output[any]{}

func resolve(argument any) any {
	switch argument := argument.(type) {
	case string:
		if output, found := outputs[argument]; found {
			return output
		}
		if strings.Contains(argument, "${") {
			panic("there is no " + argument)
		}
	case []any:
		for i, item := range argument {
			argument[i] = resolve(item)
		}
	case map[string]any:
		for key, entry := range argument {
			argument[key] = resolve(entry)
		}
	}
	return argument
}

// argsOf returns a pointer to a struct like a generated one.
func argsOf(arguments map[string]any) any {
	var fields []reflect.StructField
	for name := range arguments {
		tag := reflect.StructTag(fmt.Sprintf("purlin:%q", name))
		fields = append(fields, reflect.StructField{Name: "X" + name, Type: reflect.TypeFor[purlin.Input[any]](), Tag: tag})
	}
	args := reflect.New(reflect.StructOf(fields))
	for name, argument := range arguments {
		args.Elem().FieldByName("X" + name).Set(reflect.ValueOf(purlin.Any(resolve(argument))))
	}
	return args.Interface()
}

func main() {
	purlin.Run(func(ctx *purlin.Context) error {
		data, err := os.ReadFile("declared.json")
		if err != nil {
			return err
		}
		var declarations []struct {
			Type, Token, Name string
			Arguments         map[string]any
			Ignore            []string
		}
		if err := json.Unmarshal(data, &declarations); err != nil {
			return err
		}
		for _, d := range declarations {
			r, err := binding.New[resource](ctx, d.Token, d.Name, argsOf(d.Arguments), []purlin.Option{purlin.IgnoreChanges(d.Ignore...)})
			if err != nil {
				return err
			}
			for name, output := range map[string]purlin.Output[any]{
				"result": r.Result, "name": r.Name, "token": r.Token, "revision": r.Revision, "private_key_pem": r.PrivateKeyPem,
			} {
				outputs["${"+d.Type+"."+d.Name+"."+name+"}"] = output
			}
		}
		return nil
	})
}
