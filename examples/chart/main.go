// Command chart installs the Helm chart in the folder beside it. The chart draws a random
// password, which later runs keep, and has a hook that runs before each install and upgrade.
package main

import (
	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/kube"
)

func main() { purlin.Run(guestbook) }

func guestbook(ctx *purlin.Context) error {
	app := purlin.Must(kube.NewChart(ctx, "guestbook", &kube.ChartArgs{
		Chart:  "./chart",
		Values: map[string]any{"title": "Our guests"},
	}))

	web := purlin.Must(app.Resource("Service", "guestbook"))
	ctx.Export("address", purlin.Sprintf("%s.%s", web.Name, web.Namespace))
	return nil
}
