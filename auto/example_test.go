package auto_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/auto"
)

func Example() {
	dir, err := os.MkdirTemp("", "state")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	google, err := auto.StartEmulator(nil)
	if err != nil {
		panic(err)
	}
	defer google.Close()

	stack := auto.Stack{
		Project: auto.Project{Name: "shop", State: filepath.Join(dir, "state.db"), Sandbox: &auto.Sandbox{GoogleEndpoint: google.URL()}},
		Name:    "dev",
		Config:  map[string]string{"location": "EU"},
		Program: func(ctx *purlin.Context) error {
			// NewBucket comes from `purlin add storage/v1:Bucket`.
			logs, err := NewBucket(ctx, "logs", &BucketArgs{
				Name: purlin.String("shop-logs"), Location: purlin.RequireConfig[purlin.String](ctx, "location"),
			})
			if err != nil {
				return err
			}
			ctx.Export("bucket", logs.Name)
			return nil
		},
	}
	keepData := auto.Options{Approve: func(plan *auto.Plan) error {
		for _, step := range plan.Steps {
			if step.Action == auto.Replace || step.Action == auto.Delete {
				return errors.New("refusing to " + string(step.Action) + " " + step.URN.Name())
			}
		}
		return nil
	}}

	result, err := stack.Up(context.Background(), keepData)
	fmt.Println(result.Summary.Create, result.Outputs["bucket"], err)

	stack.Config["location"] = "US"
	_, err = stack.Up(context.Background(), keepData)
	fmt.Println(err)
	// Output:
	// 1 shop-logs <nil>
	// the plan was not approved
	// refusing to replace logs
}
