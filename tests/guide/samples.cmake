# Joins the code blocks of one language in a page of docs/ into a file in the current build folder.
function(ducat_doc_samples page language output)
  set(page ${ducat_SOURCE_DIR}/docs/${page})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
  file(READ ${page} rest)
  set(samples "")
  while(rest MATCHES "```${language}\n([^`]*)```(.*)")
    string(APPEND samples "${CMAKE_MATCH_1}\n")
    set(rest "${CMAKE_MATCH_2}")
  endwhile()
  if(NOT samples)
    message(FATAL_ERROR "${page} has no ${language} samples")
  endif()
  file(CONFIGURE OUTPUT ${output} CONTENT "@samples@" @ONLY)
endfunction()

# Runs the command that follows it in a fresh folder with the economy.toml that `ducat init` writes.
set(in_starter_folder sh ${CMAKE_CURRENT_LIST_DIR}/in-starter-folder.sh)
