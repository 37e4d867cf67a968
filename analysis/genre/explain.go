package genre

import (
	"cmp"
	"maps"
	"slices"

	"github.com/playmine/playmine/embed/text"
)

const maxDecisiveWords, maxNearestSongs = 5, 3

// findDecisiveWords returns the content words of song i that contribute most to the score margin of genre first over
// genre second. They are sorted by contribution, so they never reproduce a line of the lyrics.
func (b *batch) findDecisiveWords(i, first, second int) []string {
	attribution := map[int32]float64{}
	for m := range b.model.linears {
		b.attributeLinear(attribution, m, i, first, second)
	}
	if len(b.model.linears) == 0 {
		b.attributeVote(attribution, i, first, second)
	}
	tokens := slices.DeleteFunc(slices.Collect(maps.Keys(attribution)), func(token int32) bool {
		return attribution[token] <= 0 || !text.IsContent(b.vectors.corpus.Tokens[token])
	})
	slices.SortFunc(tokens, func(x, y int32) int {
		return cmp.Or(
			cmp.Compare(attribution[y], attribution[x]),
			cmp.Compare(b.vectors.corpus.Tokens[x], b.vectors.corpus.Tokens[y]),
		)
	})
	words := make([]string, min(maxDecisiveWords, len(tokens)))
	for index := range words {
		words[index] = b.vectors.corpus.Tokens[tokens[index]]
	}
	return words
}

// attributeLinear adds to attribution, by token, the contribution of linear classifier m to the margin.
func (b *batch) attributeLinear(attribution map[int32]float64, m, i, first, second int) {
	l, features, start := b.model.linears[m], b.designs[m].rows[i], int32(0)
	for _, block := range l.Blocks {
		end, contributions := start+int32(len(b.model.vocabulary.Terms[block.Kind])), map[int32]float64{}
		for ; features[0].column < end; features = features[1:] {
			weights := l.Weights[int(features[0].column)*padToLanes(len(b.model.Genres)):]
			margin := float64(features[0].value * (weights[first] - weights[second]))
			contributions[features[0].column-start] = b.model.stack.Weights[m] * margin
		}
		b.vectors.bags[block.Kind].AttributeToTokens(i, contributions, attribution)
		start = end
	}
}

// attributeVote divides the weight of each kNN neighbor among the stems that it shares with song i, and adds the
// result to attribution, by token.
func (b *batch) attributeVote(attribution map[int32]float64, i, first, second int) {
	stems, values := b.queries.Row(i)
	contributions := map[int32]float64{}
	for _, n := range b.model.vote.selectTopK(b.neighborLists[i]) {
		var sign float64
		switch b.model.labels[n.Row] {
		case first:
			sign = 1
		case second:
			sign = -1
		default:
			continue
		}
		share := sign * b.model.vote.computeWeight(
			n,
			b.neighborLists[i][0],
		) / n.Similarity / b.model.vote.computeClassSizePenalty(
			b.sizes[b.model.labels[n.Row]],
		)
		for index, j := range stems {
			contributions[j] += share * values[index] * b.knnIndex.items.At(int(n.Row), int(j))
		}
	}
	b.vectors.bags[text.ContentStems].AttributeToTokens(i, contributions, attribution)
}

// listNearestSongs returns the training songs that are most similar to song i, without their lyrics.
func (b *batch) listNearestSongs(i int) []NearestSong {
	var songs []NearestSong
	for _, n := range b.neighborLists[i][:min(maxNearestSongs, len(b.neighborLists[i]))] {
		songs = append(songs, NearestSong{
			Index: int(n.Row), Artist: b.model.artists[n.Row], Title: b.model.titles[n.Row],
			Genre: b.model.Genres[b.model.labels[n.Row]],
		})
	}
	return songs
}
