// The engine's data as Python objects.
#pragma once

#include <pybind11/pybind11.h>

#include <exception>
#include <memory>
#include <mutex>

#include "tools/python/native/job.h"

namespace truehit::python {

// A result that any thread may ask to have written.
struct SharedReport {
  call::Report write;
  ReportOptions options;
  std::shared_ptr<std::mutex> turn;  // a comparison reads its cases back from one file
};

// _native.pyi describes these objects.
pybind11::object to_python(Job::Outcome outcome);
pybind11::object to_python(const Job::News& news);

// Sets Python's error from one of the engine's, and throws any other on.
void raise_in_python(std::exception_ptr thrown);

}  // namespace truehit::python
