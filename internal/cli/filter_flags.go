package cli

import (
	"github.com/spf13/cobra"

	"github.com/purlin-iac/purlin/internal/adopt/survey"
)

// filterFlags adds the flags that narrow a search for what exists.
func filterFlags(cmd *cobra.Command, filter *survey.Filter) {
	flags := cmd.Flags()
	flags.StringSliceVar(&filter.Types, "type", nil, "only this `type` or API, such as Deployment, compute or compute:Network; repeatable")
	flags.StringSliceVar(&filter.Labels, "label", nil, "only what has this `label`, as KEY=VALUE or KEY; repeatable")
	flags.StringSliceVar(&filter.Names, "name", nil, "only what has this `name`, with * for any text; repeatable")
}
