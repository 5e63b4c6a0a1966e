#include "smooth/training/untrained.h"

#include "smooth/analytic_model.h"
#include "smooth/training/regression.h"
#include "smooth/training/synthetic.h"

namespace satin {

ModelBank untrained_bank(ModelKind kind) {
  ModelBank bank{.kind = kind};
  if (kind.features == FeatureSet::kHistogram) {
    for (const ModelSlot slot : slots_of(kind)) slot.in(bank) = analytic_model(slot);
    return bank;
  }

  // Powers have no closed form.
  const std::vector<Neighbourhood> synthetic = synthetic_neighbourhoods(512);
  for (const ModelSlot slot : slots_of(kind)) {
    slot.in(bank).weights = fit_least_squares(make_examples(synthetic, bank, slot));
  }
  return bank;
}

}  // namespace satin
