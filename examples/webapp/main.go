// Command webapp serves a page from a ConfigMap. When the page changes, the ConfigMap
// is updated in place and the Pods roll out.
package main

import (
	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/kube"

	appsv1 "webapp/gen/kubernetes/apps/v1"
	corev1 "webapp/gen/kubernetes/core/v1"
	metav1 "webapp/gen/kubernetes/meta/v1"
)

const portName = purlin.String("http")

func main() { purlin.Run(webapp) }

func webapp(ctx *purlin.Context) error {
	home := purlin.Must(corev1.NewNamespace(ctx, "webapp", nil))
	inHome := &metav1.ObjectMetaArgs{Namespace: home.Name}
	labels := purlin.Dict{"app.kubernetes.io/name": "webapp"}

	site := purlin.Must(corev1.NewConfigMap(ctx, "site", &corev1.ConfigMapArgs{
		Metadata: inHome,
		Data:     purlin.Dict{"index.html": "<h1>Hello</h1>\n"},
	}))

	purlin.Must(appsv1.NewDeployment(ctx, "web", &appsv1.DeploymentArgs{
		Metadata: inHome,
		Spec: &appsv1.DeploymentSpecArgs{
			Replicas: purlin.Int(2),
			Selector: &metav1.LabelSelectorArgs{MatchLabels: labels},
			Template: &corev1.PodTemplateSpecArgs{
				Metadata: &metav1.ObjectMetaArgs{
					Labels: labels,
					// A new hash is a new template, which the Deployment rolls out.
					Annotations: purlin.StringMap{"example.com/site-hash": kube.ContentHash(site)},
				},
				Spec: serverOf(site),
			},
		},
	}))

	service := purlin.Must(corev1.NewService(ctx, "web", &corev1.ServiceArgs{
		Metadata: inHome,
		Spec: &corev1.ServiceSpecArgs{
			Selector: labels,
			Ports:    corev1.ServicePortList{{Port: purlin.Int(80), TargetPort: portName}},
		},
	}))

	ctx.Export("namespace", home.Name)
	ctx.Export("url", purlin.Sprintf("http://%s.%s.svc", service.Name, service.Namespace))
	return nil
}

// serverOf returns a Pod that serves each key of the ConfigMap as a file.
func serverOf(site *corev1.ConfigMap) *corev1.PodSpecArgs {
	const volume = purlin.String("site")
	return &corev1.PodSpecArgs{
		Containers: corev1.ContainerList{{
			Name:           purlin.String("web"),
			Image:          purlin.String("nginx:1.28"),
			Ports:          corev1.ContainerPortList{{Name: portName, ContainerPort: purlin.Int(80)}},
			ReadinessProbe: &corev1.ProbeArgs{HttpGet: &corev1.HTTPGetActionArgs{Port: portName}},
			Resources: &corev1.ResourceRequirementsArgs{
				Requests: purlin.Dict{"cpu": "0.1", "memory": "64Mi"},
			},
			VolumeMounts: corev1.VolumeMountList{{Name: volume, MountPath: purlin.String("/usr/share/nginx/html")}},
		}},
		Volumes: corev1.VolumeList{{Name: volume, ConfigMap: &corev1.ConfigMapVolumeSourceArgs{Name: site.Name}}},
	}
}
