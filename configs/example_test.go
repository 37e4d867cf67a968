package configs_test

import (
	"fmt"
	"log"

	"github.com/alecthomas/kong"

	"github.com/playmine/playmine/configs"
)

func ExampleSettings_Parse() {
	var grammar struct{ configs.Settings }
	args := []string{"--artist", "Tyler, The Creator", "--k", "auto"}
	if _, err := grammar.Parse(kong.Must(&grammar), args); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%q %d %t\n", grammar.Artist, grammar.MinSongs, grammar.K == configs.Auto)
	// Output: ["Tyler, The Creator"] 2 true
}
