"""From a download of submitted notebooks to marks and feedback, on nbgrader's gradebook."""
