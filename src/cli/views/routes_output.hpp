// What `ducat routes` prints.
#pragma once

#include "cli/output/json.hpp"
#include "lab/routes/survey.hpp"

namespace ducat::cli {

void print_survey(const lab::routes::Survey& survey);
Json survey_json(const lab::routes::Survey& survey);

}  // namespace ducat::cli
