package cluster_test

import (
	"fmt"
	"log"

	"github.com/playmine/playmine/cluster"
)

// points2D holds points with two coordinates.
type points2D [][2]float64

func (p points2D) Dims() (rows, columns int)      { return len(p), 2 }
func (p points2D) Row(i int) ([]int32, []float64) { return []int32{0, 1}, p[i][:] }

func Example() {
	points := points2D{{9, 9}, {0, 0}, {0, 1}, {9, 8}, {0, 2}}
	clustering, err := cluster.KMeans(points, cluster.Options{K: 2, Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("labels %v, inertia %.1f\n", clustering.Labels, clustering.Inertia)
	fmt.Printf("silhouette %.2f\n", cluster.Silhouette(points, clustering.Labels, []int{0, 1, 2, 3, 4}))
	fmt.Printf("agreement %.2f\n", cluster.AdjustedRand(clustering.Labels, []int{1, 2, 2, 1, 3}))
	// Output:
	// labels [1 0 0 1 0], inertia 2.5
	// silhouette 0.90
	// agreement 0.55
}
