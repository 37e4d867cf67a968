package genre

import (
	"bytes"
	"encoding/gob"

	"github.com/playmine/playmine/embed"
	"github.com/playmine/playmine/embed/text"
)

// modelRecord and the other record types define the stored form of a model. gob matches fields by name and silently
// ignores the others, so no field of a record may be renamed.
type modelRecord struct {
	Classifier         string
	Genres             []string
	Vocabulary         vocabularyRecord
	Linears            []*linearRecord
	Search             searchRecord
	Vote               voteRecord
	Blend, Calibration stackingRecord
	Tuning             []trialRecord
	Artists, Titles    []string
	Labels             []int
	Counts             countsRecord
}

type vocabularyRecord struct {
	Fillers []string
	Kinds   []text.Kind
	Terms   [kindCount][]string
	IDF     [kindCount][]float32
}

type linearRecord struct {
	Blocks     []blockRecord
	ShapeScale float64
	Knots      *statisticQuantiles
	Tempered   bool
	Weights    []float32
}

type blockRecord struct {
	Kind      text.Kind
	Weighting weighting
	Scale     float64
}

type searchRecord struct {
	Similarity similarity
	Terms      termCount
}

type voteRecord struct {
	K              int
	Power, Balance float64
}

type stackingRecord struct {
	Weights, Biases []float64
	Networks        []networkRecord
	Factors         []float64
}

type networkRecord struct{ Hidden, Output [][]float64 }

type trialRecord struct {
	Setting, Value string
	MacroF1        float64
	Chosen         bool
}

// countsRecord is a CSR matrix of term counts.
type countsRecord struct {
	Starts          []int
	Columns, Counts []int32
}

// MarshalBinary encodes the model with gob. It returns [ErrNonFinite] if a parameter is NaN or infinite.
func (m *Model) MarshalBinary() ([]byte, error) {
	if err := m.checkFinite(); err != nil {
		return nil, err
	}
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode(newModelRecord(m))
	return data.Bytes(), err
}

// UnmarshalBinary decodes the result of [Model.MarshalBinary]. It returns [ErrNonFinite] if a parameter is NaN or
// infinite. After an error, m is unchanged.
func (m *Model) UnmarshalBinary(data []byte) error {
	var record modelRecord
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&record); err != nil {
		return err
	}
	if err := record.validate(); err != nil {
		return err
	}
	decoded := record.toModel()
	if err := decoded.checkFinite(); err != nil {
		return err
	}
	*m = *decoded
	return nil
}

func newModelRecord(m *Model) *modelRecord {
	v := &m.vocabulary
	_, starts, columns, counts := m.counts.RawCSR()
	return &modelRecord{
		Classifier: m.Classifier, Genres: m.Genres, Artists: m.artists, Titles: m.titles, Labels: m.labels,
		Vocabulary: vocabularyRecord{v.RetainedStopTokens, v.Kinds, v.Terms, v.IDF},
		Linears: convertSlice(m.linears, func(l *linearClassifier) *linearRecord {
			blocks := convertSlice(l.Blocks, func(b featureBlock) blockRecord { return blockRecord(b) })
			return &linearRecord{blocks, l.StatisticsScale, l.Quantiles, l.LengthNormalized, l.Weights}
		}),
		Search: searchRecord(m.search), Vote: voteRecord(m.vote),
		Blend: newStackingRecord(m.stack), Calibration: newStackingRecord(stackingModel(m.calibration)),
		Tuning: convertSlice(m.Tuning, func(t Trial) trialRecord { return trialRecord(t) }),
		Counts: countsRecord{starts, columns, convertSlice(counts, func(n float64) int32 { return int32(n) })},
	}
}

func (r *modelRecord) toModel() *Model {
	v := &r.Vocabulary
	counts := convertSlice(r.Counts.Counts, func(n int32) float64 { return float64(n) })
	return &Model{
		Classifier: r.Classifier, Genres: r.Genres, artists: r.Artists, titles: r.Titles, labels: r.Labels,
		vocabulary: vocabulary{v.Fillers, v.Kinds, v.Terms, v.IDF},
		linears: convertSlice(r.Linears, func(l *linearRecord) *linearClassifier {
			blocks := convertSlice(l.Blocks, func(b blockRecord) featureBlock { return featureBlock(b) })
			return &linearClassifier{blocks, l.ShapeScale, l.Knots, l.Tempered, l.Weights}
		}),
		search: searchConfig(r.Search), vote: voteConfig(r.Vote),
		stack: r.Blend.toModel(), calibration: calibration(r.Calibration.toModel()),
		Tuning: convertSlice(r.Tuning, func(t trialRecord) Trial { return Trial(t) }),
		counts: embed.NewSparse(len(v.Terms[text.ContentStems]), r.Counts.Starts, r.Counts.Columns, counts),
	}
}

func newStackingRecord(s stackingModel) stackingRecord {
	networks := convertSlice(s.Networks, func(n network) networkRecord { return networkRecord(n) })
	return stackingRecord{s.Weights, s.Biases, networks, s.ClassWeights}
}

func (r *stackingRecord) toModel() stackingModel {
	networks := convertSlice(r.Networks, func(n networkRecord) network { return network(n) })
	return stackingModel{r.Weights, r.Biases, networks, r.Factors}
}

func convertSlice[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
