// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/reader.h"
