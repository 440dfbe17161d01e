/* Where the templates of ui/ are at run time. */
#pragma once

#define STAL_RESOURCE(name) "/io/github/stalactite/Stalactite/" name
