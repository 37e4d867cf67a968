package merge

import (
	"cmp"
	"hash/maphash"
	"slices"

	"github.com/playmine/playmine/internal/names"
	"github.com/playmine/playmine/internal/parallel"
	"github.com/playmine/playmine/scrape"
)

// artistAlias is a distinct credit. An artist has one alias for each combination of spelling and id.
type artistAlias struct {
	credit credit
	key    string // names.StrictKey of the name.
	weight int    // The sum of the playlist counts of the tracks with this credit.
	artist int32
	// The hashes of key, and of the id if it is unique or else 0. Maps are keyed by them, which avoids string
	// comparisons.
	keyHash, idHash uint64
}

// idNamespace identifies the issuer of an artist id. Only ids of one namespace can prove two artists different.
type idNamespace int

const (
	fileNamespace idNamespace = iota
	spotifyNamespace
	deezerNamespace
	namespaceCount
)

func getIDNamespace(id string) idNamespace {
	switch {
	case scrape.IsSpotifyID(id):
		return spotifyNamespace
	case scrape.IsDeezerID(id):
		return deezerNamespace
	}
	return fileNamespace
}

// isUniqueID reports whether id identifies one artist whatever the name, as a service's id or a UUID does.
// A shorter id can be a row number that two files assign to different artists.
func isUniqueID(id string) bool {
	const minUniqueLength = 16
	return len(id) >= minUniqueLength || scrape.IsDeezerID(id)
}

// resolveAliases groups the credits into artists, given the playlist count of each track.
func (x *artistIndex) resolveAliases(playlistCounts []int32, request artistRequest) {
	x.internAliases(playlistCounts, request)
	x.assignArtists(request.id)
	x.chooseNames(request.name)
	parallel.ForRanges(len(x.creditLists), trackBatchSize, func(from, to int) {
		for i := from; i < to; i++ {
			x.resolveCreditList(&x.creditLists[i])
		}
	})
	x.primaryArtistByTrack = make([]int32, len(playlistCounts))
	x.isSoloByTrack = make([]bool, len(playlistCounts))
	parallel.ForRanges(len(playlistCounts), trackBatchSize, func(from, to int) {
		for track := from; track < to; track++ {
			artists := x.getCreditList(int32(track)).artists
			x.primaryArtistByTrack[track], x.isSoloByTrack[track] = artists[0], len(artists) == 1
		}
	})
}

// internAliases fills x.aliases, and stores alias indexes in each creditList.artists until resolveCreditList.
func (x *artistIndex) internAliases(playlistCounts []int32, request artistRequest) {
	weights := make([]int, len(x.creditLists))
	for track, count := range playlistCounts {
		weights[x.creditListByTrack[track]] += int(count)
	}
	offsets := make([]int, len(x.creditLists)+1)
	for i := range x.creditLists {
		offsets[i+1] = offsets[i] + len(x.creditLists[i].credits)
	}
	creditCount := offsets[len(x.creditLists)]
	hashes, aliasIndexes := make([]uint64, creditCount), make([]int32, creditCount)
	parallel.ForRanges(len(x.creditLists), trackBatchSize, func(from, to int) {
		for i := from; i < to; i++ {
			for position, c := range x.creditLists[i].credits {
				hashes[offsets[i]+position] = maphash.Comparable(hashSeed, c)
			}
		}
	})
	indexByHash := make(map[uint64]int32, len(x.creditLists))
	x.aliases = make([]artistAlias, 0, len(x.creditLists)+1)
	intern := func(c credit, hash uint64, weight int) int32 {
		index, found := indexByHash[hash]
		if !found {
			index = int32(len(x.aliases))
			indexByHash[hash], x.aliases = index, append(x.aliases, artistAlias{credit: c})
		}
		x.aliases[index].weight += weight
		return index
	}
	for i := range x.creditLists {
		list := &x.creditLists[i]
		list.artists = aliasIndexes[offsets[i]:offsets[i+1]]
		for position, c := range list.credits {
			list.artists[position] = intern(c, hashes[offsets[i]+position], weights[i])
		}
	}
	if request.name != "" && request.id != "" { // Links the requested id to the credits with the name but no id.
		intern(credit(request), maphash.Comparable(hashSeed, credit(request)), 0)
	}
	parallel.ForRanges(len(x.aliases), trackBatchSize, func(from, to int) {
		for i := from; i < to; i++ {
			alias := &x.aliases[i]
			alias.key = names.StrictKey(alias.credit.name)
			alias.keyHash = maphash.String(hashSeed, alias.key)
			if isUniqueID(alias.credit.id) {
				alias.idHash = maphash.String(hashSeed, alias.credit.id)
			}
		}
	})
}

// aliasSets is a union-find structure. Each element is the parent of the alias at its index.
type aliasSets []int32

func (s aliasSets) findRoot(alias int32) int32 {
	for s[alias] != alias {
		s[alias] = s[s[alias]]
		alias = s[alias]
	}
	return alias
}

func (s aliasSets) union(a, b int32) { s[s.findRoot(a)] = s.findRoot(b) }

// assignArtists sets the artist of each alias, and fills x.entries without names. Aliases with the same unique id
// are one artist. Aliases with the same key are linked by linkSameKeyAliases.
func (x *artistIndex) assignArtists(requestedID string) {
	sets := make(aliasSets, len(x.aliases))
	firstByID, firstByKey := make(map[uint64]int32, len(x.aliases)), make(map[uint64]int32, len(x.aliases))
	groupsByFirst := map[int32][]int32{}
	for i := range int32(len(x.aliases)) {
		alias := &x.aliases[i]
		sets[i] = i
		if first, found := firstByID[alias.idHash]; found {
			sets.union(i, first)
		} else if alias.idHash != 0 {
			firstByID[alias.idHash] = i
		}
		if first, found := firstByKey[alias.keyHash]; found {
			groupsByFirst[first] = append(groupsByFirst[first], i)
		} else {
			firstByKey[alias.keyHash] = i
		}
	}
	for first, others := range groupsByFirst {
		x.linkSameKeyAliases(sets, append(others, first), requestedID)
	}

	x.entries = make([]artistEntry, unknownArtist+1, len(x.aliases)+1)
	artistByRoot, bestAliases := make([]int32, len(x.aliases)), []int32{unknownArtist: 0}
	for i := range int32(len(x.aliases)) {
		root := sets.findRoot(i)
		if artistByRoot[root] == unknownArtist {
			artistByRoot[root] = int32(len(x.entries))
			x.entries, bestAliases = append(x.entries, artistEntry{}), append(bestAliases, i)
		}
		artist := artistByRoot[root]
		if best := bestAliases[artist]; best != i && x.compareAliases(i, best, requestedID) < 0 {
			bestAliases[artist] = i
		}
		x.aliases[i].artist, x.entries[artist].id = artist, x.aliases[bestAliases[artist]].credit.id
	}
}

// compareAliases orders the aliases that have an id first, then those with requestedID, then by descending weight.
func (x *artistIndex) compareAliases(a, b int32, requestedID string) int {
	first, second := &x.aliases[a], &x.aliases[b]
	return cmp.Or(
		compareTrueFirst(first.credit.id != "", second.credit.id != ""),
		compareTrueFirst(first.credit.id == requestedID, second.credit.id == requestedID),
		cmp.Compare(second.weight, first.weight),
		cmp.Compare(first.credit.id, second.credit.id), cmp.Compare(first.credit.name, second.credit.name),
	)
}

// linkSameKeyAliases links the aliases of group, which share a key. Different ids of one namespace stay apart, and
// the top-ranked ids of different namespaces are one artist. An alias without an id joins requestedID, or else the
// top-ranked id with its exact spelling, or else the top-ranked alias.
func (x *artistIndex) linkSameKeyAliases(sets aliasSets, group []int32, requestedID string) {
	slices.SortFunc(group, func(a, b int32) int { return x.compareAliases(a, b, requestedID) })
	best := group[0]
	isBestRequested := requestedID != "" && x.aliases[best].credit.id == requestedID
	var isNamespaceLinked [namespaceCount]bool
	firstByID, firstBySpelling := map[string]int32{}, map[string]int32{}
	for _, alias := range group {
		c := x.aliases[alias].credit
		sameSpelling, hasSameSpelling := firstBySpelling[c.name]
		sameID, hasSameID := firstByID[c.id]
		switch {
		case c.id == "" && hasSameSpelling && !isBestRequested:
			sets.union(alias, sameSpelling)
		case c.id == "":
			sets.union(alias, best)
		case hasSameID:
			sets.union(alias, sameID)
		case !isNamespaceLinked[getIDNamespace(c.id)]:
			isNamespaceLinked[getIDNamespace(c.id)] = true
			sets.union(alias, best)
		}
		if !hasSameSpelling {
			firstBySpelling[c.name] = alias
		}
		firstByID[c.id] = alias
	}
}

// chooseNames gives each artist the spelling with the highest total weight. A renamed artist gets a spelling of
// requestedName if it has one, so that the report's name does not change with the sample.
func (x *artistIndex) chooseNames(requestedName string) {
	requestedKey := names.LooseKey(requestedName)
	var artist [1]int32
	aliasesByArtist := groupByKey(len(x.entries), len(x.aliases), func(i int) []int32 {
		artist[0] = x.aliases[i].artist
		return artist[:]
	})
	for i, aliases := range aliasesByArtist {
		if len(aliases) == 1 {
			x.entries[i].name = x.aliases[aliases[0]].credit.name
			continue
		}
		weights := map[string]int{}
		for _, alias := range aliases {
			weights[x.aliases[alias].credit.name] += x.aliases[alias].weight
		}
		best := &x.entries[i].name
		for name, weight := range weights {
			order := cmp.Or(
				compareTrueFirst(names.LooseKey(name) == requestedKey, names.LooseKey(*best) == requestedKey),
				cmp.Compare(weights[*best], weight), cmp.Compare(name, *best))
			if *best == "" || order < 0 {
				*best = name
			}
		}
	}
}

// resolveCreditList replaces the alias indexes in list.artists by distinct artist indexes, and sets the canonical
// names and ids.
func (x *artistIndex) resolveCreditList(list *creditList) {
	aliases, hasID := list.artists, false
	list.artists = list.artists[:0]
	for _, alias := range aliases {
		if artist := x.aliases[alias].artist; !slices.Contains(list.artists, artist) {
			list.artists, list.names = append(list.artists, artist), append(list.names, x.entries[artist].name)
			hasID = hasID || x.entries[artist].id != ""
		}
	}
	list.names = slices.Clip(list.names)
	if hasID {
		list.ids = make([]string, len(list.artists))
		for i, artist := range list.artists {
			list.ids[i] = x.entries[artist].id
		}
	}
	if len(list.artists) == 0 {
		list.artists = []int32{unknownArtist}
	}
}
