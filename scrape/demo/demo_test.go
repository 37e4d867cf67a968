package demo_test

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/demo"
	"github.com/playmine/playmine/scrape/merge"
)

func ExampleGroups() {
	groups := demo.Groups()
	fmt.Println(groups["Stronger"] == groups["POWER"], groups["Stronger"] == groups["Hey Mama"])
	// Output: true false
}

func TestPlaylistsAreDeterministicInSeed(t *testing.T) {
	first, repeated, other := demo.Playlists(1), demo.Playlists(1), demo.Playlists(2)
	if !reflect.DeepEqual(first, repeated) || reflect.DeepEqual(first, other) {
		t.Error("expected equal playlists for equal seeds, and different playlists for different seeds")
	}
}

func TestReissuesMergeIntoPlantedSongs(t *testing.T) {
	builder := scrape.NewBuilder(nil, nil)
	for _, p := range demo.Playlists(demo.Seed) {
		builder.Add(p)
	}
	catalog, err := merge.Songs(builder.Corpus(), merge.Options{Artist: demo.Artist})
	if err != nil {
		t.Fatal(err)
	}
	planted, reissued := demo.Groups(), 0
	for _, song := range catalog.Songs {
		if _, found := planted[song.Title]; !found {
			t.Errorf("%q is not a planted song, or is a duplicate", song.Title)
		}
		delete(planted, song.Title)
		reissued += len(song.Releases) - 1
	}
	if len(planted) > 0 || reissued < 20 {
		t.Errorf("%d reissues; never listed: %v", reissued, planted)
	}
}
