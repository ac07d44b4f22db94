// Package cluster uses the typed clients and an informer.
package cluster

import (
	"context"

	core "k8s.io/api/core/v1"
	meta "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/clientcmd"
)

// A Cluster is one API server.
type Cluster struct{ client kubernetes.Interface }

// Open reads a kubeconfig.
func Open(path string) (*Cluster, error) {
	config, err := clientcmd.BuildConfigFromFlags("", path)
	if err != nil {
		return nil, err
	}
	client, err := kubernetes.NewForConfig(config)
	return &Cluster{client}, err
}

// Workloads names the deployments of a namespace.
func (c *Cluster) Workloads(ctx context.Context, namespace string) (names []string, err error) {
	list, err := c.client.AppsV1().Deployments(namespace).List(ctx, meta.ListOptions{})
	if err != nil {
		return nil, err
	}
	for _, item := range list.Items {
		names = append(names, item.Name)
	}
	return names, nil
}

// Watch calls added for each new pod.
func (c *Cluster) Watch(ctx context.Context, added func(pod string)) {
	factory := informers.NewSharedInformerFactory(c.client, 0)
	factory.Core().V1().Pods().Informer().AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc: func(pod any) { added(pod.(*core.Pod).Name) },
	})
	factory.Start(ctx.Done())
	<-ctx.Done()
}
